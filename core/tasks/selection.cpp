#include "selection.h"

#include "core/base/text.h"
#include "core/episode/compare.h"

#include <QDeadlineTimer>
#include <QSet>

#include <bit>

namespace es {
namespace {

/// An environment with slow resets gets only the resets that cannot be spared.
constexpr std::chrono::seconds confirmationTime(5);

QSet<QString> differingPaths(const Json &one, const Json &other)
{
    constexpr std::size_t most = 20'000;
    QSet<QString> paths;
    for (const Difference &difference : differences(one, other, {.idsAndTimes = false}, most))
        paths.insert(difference.path);
    return paths;
}

/// A set of levels says which of them start alike.
bool haveOneLayout(const TaskRef &one, const TaskRef &other)
{
    const Json &layout = member(one.task, "layout_hash");
    return layout.is_string() && layout == member(other.task, "layout_hash");
}

/// A generated list may repeat a question.
bool isRepeat(const TaskRef &one, const TaskRef &other)
{
    return one.task == other.task || haveOneLayout(one, other)
           || (!one.hasOwnId() && !one.text().isEmpty() && one.text() == other.text());
}

class SelectorTrial
{
public:
    SelectorTrial(EnvClient *client, Request base, TaskSelector selector)
        : m_client(client), m_base(std::move(base)), m_selector(std::move(selector))
    {
    }

    /// Fails with ErrorCode::Refused or ErrorCode::Mismatch if the selector does not work.
    Task<QStringList> run(const TaskRefs *sample)
    {
        ES_TRY_VALUE(const Json first, startOf(sample->front()));
        if (sample->size() > 1 && !haveOneLayout(sample->front(), sample->at(1)))
            ES_TRY(tellApart(sample->front(), first, sample->at(1)));
        QStringList warnings;
        for (std::size_t index = 2; index < sample->size(); ++index) {
            const TaskRef &task = sample->at(index);
            const bool beginsSplit = task.index == 0;
            if (m_deadline.hasExpired() && !beginsSplit)
                continue;
            ES_AWAIT(const Result<Json> start, startOf(task));
            if (!start && (beginsSplit || start.error().code != ErrorCode::Refused))
                co_return Failure(start.error());
            if (!start)
                warnings << compose("The reset refuses the task %1. %2", task.id, start.error().message);
            if (!start || isRepeat(task, sample->front()) || !differences(first, *start, {}, 1).empty())
                continue;
            if (beginsSplit)
                co_return fail(ErrorCode::Mismatch, "The splits start alike.");
            warnings << compose("The task %1 starts just as %2 does, so the reset may not know it.", task.id,
                                sample->front().id);
        }
        co_return warnings;
    }

private:
    /// The reset's result, and the state.
    Task<Json> startOf(TaskRef task)
    {
        Request reset = m_base;
        reset.data.update(m_selector.resetFor(task));
        ES_TRY_VALUE(Reply reply, m_client->ask(reset));
        ES_AWAIT(const Result<Reply> state,
                 m_client->ask({Request::Kind::State, Json::object(), reset.query}));
        reply.value["state"] = state ? state->value : Json();
        co_return reply.value;
    }

    Task<> tellApart(TaskRef one, Json startOfOne, TaskRef other)
    {
        constexpr unsigned fewestResets = 4;
        ES_TRY_VALUE(const Json startOfOther, startOf(other));
        QSet<QString> paths = differingPaths(startOfOne, startOfOther);
        // A value that is only random survives each further reset half of the time at most.
        const auto resets = 10 + static_cast<unsigned>(std::bit_width(static_cast<unsigned>(paths.size())));
        for (unsigned count = 2; count < resets && !paths.isEmpty(); ++count) {
            if (count >= fewestResets && m_deadline.hasExpired())
                break;
            // This order never repeats, so it does not fall in step with a server that cycles through its
            // tasks.
            const bool isOther = std::popcount(count) % 2 == 1;
            ES_TRY_VALUE(const Json again, startOf(isOther ? other : one));
            paths -= differingPaths(isOther ? startOfOther : startOfOne, again);
        }
        if (paths.isEmpty())
            co_return fail(ErrorCode::Mismatch,
                           compose("The tasks %1 and %2 start alike.", one.id, other.id));
        co_return {};
    }

    EnvClient *m_client;
    const Request m_base;
    const TaskSelector m_selector;
    const QDeadlineTimer m_deadline{confirmationTime};
};

} // namespace

Task<TaskSelection> confirmSelector(EnvClient *client, Request base, std::vector<TaskSelector> selectors,
                                    TaskRefs sample)
{
    const auto other = std::ranges::find_if_not(sample, std::bind_front(isRepeat, sample.front()));
    if (other != sample.end())
        std::swap(*other, sample[1]);
    QMap<QString, QStringList> triedByOutcome;
    for (const TaskSelector &selector : selectors) {
        SelectorTrial trial(client, base, selector);
        ES_AWAIT(const Result<QStringList> warnings, trial.run(&sample));
        if (warnings)
            co_return TaskSelection{selector, *warnings};
        const Error &error = warnings.error();
        if ((error.code != ErrorCode::Refused && error.code != ErrorCode::Mismatch)
            || error.origin == Error::Origin::FullServer)
            co_return Failure(error);
        triedByOutcome[shortened(error.message, 200)] << jsonText(selector.resetFor(sample.front()));
    }
    const QStringList tried = mapped(triedByOutcome.keys(), [&](const QString &outcome) {
        return compose("Tried %1: %2", triedByOutcome[outcome].join(", "), outcome);
    });
    co_return fail(ErrorCode::Unsupported,
                   "The environment lists tasks, but no reset argument was found that selects one.",
                   (QStringList("Let the reset take task_id, or split and index.") + tried).join(' '));
}

} // namespace es
