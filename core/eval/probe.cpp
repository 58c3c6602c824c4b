#include "probe.h"

#include "runtasks.h"

#include "core/base/text.h"
#include "core/base/waiting.h"
#include "core/episode/compare.h"
#include "core/project/target.h"
#include "core/shapes/gridscene.h"
#include "core/shapes/resetarguments.h"
#include "core/tasks/taskset.h"

namespace es {

QString runTitleOf(const Target &target, const Endpoint &endpoint, const Description &description)
{
    const QString ownName = shortened(description.ownName(), 60);
    return (target.isUrl() || endpoint.environment) && !ownName.isEmpty() ? ownName : target.shortName();
}

Probe::Probe(Endpoint endpoint, RunSettings settings, Secrets &secrets, Json manifestTasks)
    : m_endpoint(std::move(endpoint)),
      m_secrets(secrets),
      m_manifestTasks(std::move(manifestTasks)),
      m_findings{.settings = std::move(settings)}
{
}

Task<Probe::Findings> Probe::run()
{
    Backoff backoff = Backoff::forFullServer();
    while (true) {
        ES_AWAIT(const Result<> outcome, trySession());
        m_client.reset();
        if (outcome)
            break;
        if (outcome.error().origin != Error::Origin::FullServer)
            co_return Failure(outcome.error());
        if (backoff.retries() >= waitsBeforeFull)
            emit waitingForRoom();
        ES_TRY(sleepFor(*backoff.next()));
    }
    m_findings.warnings += unknownResetArguments(m_findings.description, m_settings.reset);
    if (const QString warning = seedWarning(); !warning.isEmpty())
        m_findings.warnings.append(warning);
    co_return m_findings;
}

Task<> Probe::trySession()
{
    ES_TRY_VALUE(m_findings.description, openSession(nullptr));
    const auto listTools = [this](const Callback<Json> &done) {
        m_client->listTools(m_findings.description, done);
    };
    ES_TRY_VALUE(m_findings.tools, awaitCallback<Json>(listTools));
    m_secrets.learnFields(m_findings.description.schemas);
    m_secrets.learnFields(m_findings.tools);
    if (m_settings.hasTasks())
        ES_TRY(m_settings.tasks ? findTasksAgain() : chooseTasks());
    ES_TRY(reset(0));
    if (m_settings.readsStates || m_endpoint.environment) {
        ES_AWAIT(const Result<Reply> state,
                 m_client->ask({Request::Kind::State, Json::object(), m_secrets.reveal(m_settings.query)}));
        // Each task of a set has a map of its own, so their visits cannot be added up.
        if (state && (!m_endpoint.environment || m_endpoint.environment->splits.empty()))
            m_findings.scene = gridScenePartOf(state->value);
    }
    ES_TRY(reset(1));
    if (unrepeatedPart() && !m_settings.reusesSessions && !m_findings.description.isPlain())
        ES_TRY(tryAnotherSession());
    co_return {};
}

Task<> Probe::tryAnotherSession()
{
    m_client.reset();
    // A server that allows one session has to free the last one first.
    ES_TRY(sleepFor(std::chrono::milliseconds(200)));
    ES_AWAIT(const Result<Description> opened, openSession(&m_findings.description));
    if (opened)
        ES_TRY(reset(2));
    co_return {};
}

Task<Description> Probe::openSession(const Description *known)
{
    return awaitCallback<Description>(
        [this, known](const Callback<Description> &done) { m_client = m_endpoint.connect(known, done); });
}

Task<TaskRefs> Probe::listTasks(TaskSet *set, TaskFilter filter, qint64 most)
{
    ES_TRY_VALUE(TaskRefs tasks, set->choose(filter, m_client.get(), resetRequest(m_settings.reset), most));
    for (TaskRef &task : tasks)
        m_secrets.scrub(task.task);
    co_return tasks;
}

Task<> Probe::chooseTasks()
{
    TaskSet set(m_endpoint, m_findings.description, m_manifestTasks);
    ES_TRY_VALUE(TaskRefs tasks, listTasks(&set, m_settings.taskFilter, m_settings.taskCount()));
    for (const auto &argument : membersOf(tasks.front().reset)) {
        if (m_settings.reset.erase(argument.first) > 0)
            m_findings.warnings << compose(
                "The reset argument %1 selects the task, so the value that you gave is not used.",
                argument.first);
    }
    m_settings.setTasks(std::move(tasks));
    // A warning may quote the environment's error, and that may quote the reset's arguments.
    for (const QString &warning : set.selection().value_or(TaskSelection()).warnings)
        m_findings.warnings << m_secrets.scrubbed(warning);
    co_return {};
}

Task<> Probe::findTasksAgain()
{
    // A generated split may be slow to read, or too long to read whole.
    constexpr qint64 farthestMove = 100'000;
    TaskSet set(m_endpoint, m_findings.description, m_manifestTasks);
    TaskRefs tasks = *m_settings.tasks;
    std::map<QString, qint64> counts;
    for (const TaskRef &task : tasks) {
        if (task.split != seedSplit)
            counts[task.split] = std::max(counts[task.split], task.index + 1);
    }
    for (const auto &split : counts) {
        const TaskFilter filter{split.first};
        ES_TRY_VALUE(TaskRefs listed, listTasks(&set, filter, split.second));
        const auto hasStayed = [&](const TaskRef &task) {
            return task.split != filter.split
                   || (task.index < std::ssize(listed) && sameJson(listed[task.index].task, task.task));
        };
        if (!std::ranges::all_of(tasks, hasStayed)) {
            ES_TRY_VALUE(listed, listTasks(&set, filter, split.second + farthestMove));
        }
        if (const Result<> followed = followTasks(tasks, listed); !followed)
            co_return followed;
    }
    m_settings.setTasks(std::move(tasks));
    co_return {};
}

Request Probe::resetRequest(const Json &arguments) const
{
    return {Request::Kind::Reset, m_secrets.reveal(m_secrets.conceal(arguments)),
            m_secrets.reveal(m_secrets.conceal(m_settings.query))};
}

std::optional<QString> Probe::unrepeatedPart() const
{
    const std::vector<Difference> found = differences(m_resets[0], m_resets[1], {}, 1);
    if (found.empty() || m_resets[0].is_null() || m_resets[1].is_null())
        return std::nullopt;
    return found.front().path.isEmpty() ? "their observation" : found.front().path;
}

QString Probe::seedWarning() const
{
    if (!m_findings.description.takesSeed() && m_settings.hasTasks())
        return unrepeatedPart()
                   ? compose("Two resets of one task differ in %1, and the server takes no seed.",
                             *unrepeatedPart())
                   : QString();
    if (!m_findings.description.takesSeed())
        return "The server takes no seed, so episodes may not repeat, and two runs cannot be paired by seed.";
    if (!unrepeatedPart())
        return {};
    if (differences(m_resets[0], m_resets[2], {}, 1).empty())
        return "The environment ignores its seed, and each new session begins alike. So all episodes may be "
               "one and the same: reuse sessions to get others.";
    return compose("Two resets with one seed differ in %1, so episodes may not repeat, and two runs cannot "
                   "be paired by seed.",
                   *unrepeatedPart());
}

Task<> Probe::reset(std::size_t number)
{
    Request request = resetRequest(m_settings.resetOf(0));
    if (m_findings.description.takesSeed())
        request.data["seed"] = m_settings.seedOf(0) + (number == 2 ? 1 : 0);
    ES_AWAIT(const Result<Reply> reply, m_client->ask(request));
    if (reply && number == 0)
        m_findings.result = reply->value;
    m_resets.at(number) = reply ? member(reply->value, "observation") : Json();
    // Any other failure may be that seed's alone, and is for its episode to report.
    const bool isFull = number == 0 && !reply && reply.error().origin == Error::Origin::FullServer;
    co_return isFull ? Failure(reply.error()) : Result<>();
}

} // namespace es
