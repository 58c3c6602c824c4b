#pragma once

#include "app/host/commandline.h"
#include "core/base/durations.h"
#include "core/episode/secrets.h"
#include "core/runner/runner.h"

namespace es::cli {

/// The flags of every command that starts a project's code.
struct RunFlags
{
    void declare(CLI::App &command);
    /// Without --python.
    void declareVariables(CLI::App &command);
    /// For a command that chooses the actions.
    void declareInPlace(CLI::App &command);
    /// Tells `known` the values of the secrets.
    Result<RunOptions> options(Secrets &known) const;

    std::string python;
    std::vector<std::string> variables;
    QStringList secrets;
    QStringList withheld;
    bool isInPlace = false;
};

/// Those in the variables that exported scripts read too.
Secrets secretsFromVariables();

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

} // namespace es::cli
