#pragma once

#include "app/host/builtins.h"
#include "app/host/commandline.h"
#include "core/base/job.h"
#include "core/operations/field.h"
#include "core/runner/runningtarget.h"

/// An operation at a terminal: its flags, its questions, and Ctrl+C.

namespace es::cli {

/// Gives `command` the fields as its flags. `run` becomes the action once they have been read without an
/// error.
void declareVerb(CLI::App &command, Action &action, const Fields &fields, const std::string &example,
                 Action run);

/// A new request that knows the built-ins.
template<typename Request>
std::shared_ptr<Request> newRequest()
{
    auto request = std::make_shared<Request>();
    request->builtIns = builtIns();
    return request;
}

/// Runs the job until it ends, and gives its outcome. Ctrl+C cancels it, and a person at a terminal is asked
/// its questions.
Result<> awaitJob(Job &job);

/// Asks a person at a terminal about each key that the target may need, unless that has been decided.
void askAboutSecrets(TargetSpec &spec);
/// Prints the target's log and warnings.
void printLogOf(const RunningTarget &target);
/// Warns if the last line of the episode's file is truncated.
void warnIfTorn(const Episode &episode);

inline int exitCodeOf(const Result<> &outcome)
{
    return outcome ? Success : report(outcome.error());
}

} // namespace es::cli
