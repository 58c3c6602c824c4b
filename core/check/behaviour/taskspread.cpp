#include "taskspread.h"

#include "core/base/text.h"

#include <random>
#include <set>

namespace es {

void spreadOverTasks(Evidence &evidence)
{
    const CheckRequest &request = evidence.request;
    PlayedSession session(evidence.player);
    if ((request.tasks.isEmpty() && !request.reset.is_null()) || !session.open())
        return;
    const Request reset{Request::Kind::Reset, request.secrets.reveal(evidence.reset),
                        request.secrets.reveal(evidence.player.query())};
    // Some environments take long to make their tasks, and an audit has no time limit.
    const auto timeout = evidence.player.stepTime() * (request.isAudit ? 60 : 1);
    Result<TaskRefs> tasks = evidence.player.env().ask<TaskRefs>(
        [reset, id = session.id(), timeout](EnvUnderTestHost &host, auto done) {
            host.start(host.chooseTasks(id, reset, timeout), done);
        });
    if (!tasks) {
        const Error error = request.secrets.scrubbed(tasks.error());
        if (request.tasks.isEmpty()) {
            evidence.builder.report().notes << "Episodes were not spread over the tasks. " + error.message;
            evidence.taskError = error;
        } else {
            evidence.builder.fail(Check::Startup, finding(error.message, error.hint, request.target.text()));
        }
        evidence.obstacle =
            request.tasks.isEmpty() ? QString() : "The tasks that were asked for cannot be played.";
        return;
    }
    for (TaskRef &task : *tasks) {
        if (task.split == seedSplit)
            task.reset["seed"] = task.index;
    }
    std::ranges::shuffle(*tasks, std::mt19937_64(request.seed));
    evidence.tasks = std::move(*tasks);
}

QString taskCoverageText(const Evidence &evidence)
{
    if (evidence.tasks.empty())
        return {};
    std::set<std::string> played;
    for (const Run &run : evidence.runs) {
        Json selecting = evidence.tasks.front().reset;
        for (const auto &argument : selecting.items())
            argument.value() = member(run.script.reset, argument.key());
        played.insert(dumpJson(selecting));
    }
    const auto wasPlayed = [&](const TaskRef &task) { return played.contains(dumpJson(task.reset)); };
    return compose("Sampled episodes reached %1 of the %2.", std::ranges::count_if(evidence.tasks, wasPlayed),
                   counted(std::ssize(evidence.tasks), "task"));
}

} // namespace es
