#pragma once

#include "connectionflags.h"

#include "core/base/job.h"
#include "core/episode/episode.h"
#include "core/runner/runsetup.h"

namespace es::cli {

/// Runs it until it ends. Ctrl+C cancels it.
void awaitJob(Job &job);

/// Calls setUpRun(), asks at a terminal what that needs to know, and prints what the user should be told.
Result<> setUpAtTerminal(const Target &target, RunPurpose purpose, RunOptions &options, Secrets &secrets);

/// Prints what a runner logs, without the secrets, which must outlive it.
void followRunner(const Runner &runner, const Secrets &secrets);

/// Starts a target, opens one session on it, and stops it again however the command ends.
class TargetRun : public QObject
{
public:
    /// A target that only a file names gets no token from the variables, and may not be somebody's code.
    enum class NamedBy { User, File };

    Result<> prepare(const QString &target, const ConnectionFlags &flags, RunPurpose purpose,
                     NamedBy namedBy = NamedBy::User);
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

} // namespace es::cli
