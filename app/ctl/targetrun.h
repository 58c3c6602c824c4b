#pragma once

#include "app/host/commandline.h"
#include "core/base/durations.h"
#include "core/base/job.h"
#include "core/episode/episode.h"
#include "core/episode/secrets.h"
#include "core/runner/runner.h"

namespace es::cli {

/// The flags of every command that starts a project's code.
struct RunFlags
{
    void declare(CLI::App &command);
    /// Without --python.
    void declareVariables(CLI::App &command);
    /// Tells `known` the values of the secrets.
    Result<RunOptions> options(Secrets &known) const;

    std::string python;
    std::vector<std::string> variables;
    std::vector<std::string> secrets;
};

/// Runs it until it ends. Ctrl+C cancels it.
void awaitJob(Job &job);

/// Prints what a runner logs, without the secrets, which must outlive it.
void followRunner(const Runner &runner, const Secrets &secrets);

/// Those in the variables that exported scripts read too.
Secrets secretsFromVariables();

Result<Json> parseObject(std::string_view text, const QString &place, ErrorCode code);
/// From the values of --query.
Result<Json> parseQuery(const std::vector<std::string> &parameters);

struct Access
{
    Connection connection;
    RunOptions options;
};

/// The flags of every command that reaches a target.
struct ConnectionFlags
{
    void declare(CLI::App &command);
    /// Tells `known` the credentials and secrets.
    Result<Access> accessTo(const Target &target, bool readsTokenVariable, Secrets &known) const;

    RunFlags run;
    std::optional<std::string> token;
    std::vector<std::string> headers;
    double replySeconds = toSeconds(limits::replyTime);
    double startSeconds = toSeconds(limits::startTime);
};

/// Starts a target, opens one session on it, and stops it again however the command ends.
class TargetRun : public QObject
{
public:
    /// A target that only a file names gets no token from the variables, and may not be somebody's code.
    enum class NamedBy { User, File };

    Result<> prepare(const QString &target, const ConnectionFlags &flags, NamedBy namedBy = NamedBy::User);
    /// Calls `begin` once the session is open, and returns the code that finish() was given.
    int run(std::function<void(EnvClient &, const EpisodeHeader &)> begin);
    void finish(int code);

    const Target &target() const { return m_target; }
    /// It knows the credentials in the headers.
    const std::shared_ptr<Secrets> &secrets() const { return m_secrets; }

private:
    Target m_target;
    Owned<Runner> m_runner;
    Owned<EnvClient> m_client;
    std::shared_ptr<Secrets> m_secrets = std::make_shared<Secrets>();
    std::optional<int> m_exitCode;
};

/// Warns of a torn last line, and fails for any worse flaw.
Result<SharedEpisode> openEpisodeFile(const std::string &path);

} // namespace es::cli
