#include "taskset.h"

#include "tasklisting.h"

#include "core/base/text.h"
#include "core/base/waiting.h"
#include "core/client/plainapi.h"
#include "core/server/taskapi.h"

namespace es {
namespace {

Result<TaskRefs> seedTasksFor(const TaskFilter &filter, qint64 most)
{
    TaskRefs tasks;
    for (const QString &id : filter.ids.mid(0, most)) {
        bool isNumber = false;
        tasks.push_back(TaskRef::ofSeed(id.toULongLong(&isNumber)));
        if (!isNumber || tasks.back().index < 0)
            return fail(ErrorCode::NotFound, compose("There is no task \"%1\".", shortened(id, 80)),
                        "These episodes differ only by seed, so a task's id is a whole number.");
    }
    if (tasks.empty())
        return fail(ErrorCode::NotFound,
                    "The environment lists no tasks, so its episodes differ only by seed.",
                    "Leave out --split.");
    return tasks;
}

/// Whether a route exists and has failed. A refusal, or a reply of another form, may be of an unrelated
/// route.
bool hasBrokenDown(const Result<Json> &reply)
{
    return !reply
           && (reply.error().code == ErrorCode::TimedOut || reply.error().code == ErrorCode::Disconnected
               || reply.error().origin == Error::Origin::Environment
               || reply.error().origin == Error::Origin::FullServer);
}

Result<TaskRefs> tasksWithIds(const TaskRefs &all, const QStringList &ids)
{
    QMultiHash<QString, const TaskRef *> byId;
    for (const TaskRef &task : all)
        byId.insert(task.id, &task);
    TaskRefs chosen;
    for (const QString &given : ids) {
        const QString beforeHash = given.section('@', 0, -2);
        const QString id = !byId.contains(given) && byId.contains(beforeHash) ? beforeHash : given;
        if (byId.count(id) > 1)
            return fail(ErrorCode::Usage, compose("More than one split has the task %1.", id),
                        "Choose one with --split.");
        if (!byId.contains(id)) {
            const QString meant = closestWord(id, byId.keys());
            return fail(ErrorCode::NotFound, compose("There is no task \"%1\".", shortened(id, 80)),
                        meant.isEmpty() ? "\"envctl tasks\" lists them."
                                        : compose("Did you mean %1?", meant));
        }
        if (id != given && byId.value(id)->pinnedId() != given)
            return fail(ErrorCode::Mismatch, compose("The task %1 is no longer the one that was listed.", id),
                        "A task without an id of its own is known by its position. List the tasks again.");
        chosen.push_back(*byId.value(id));
    }
    return chosen;
}

} // namespace

TaskSet::TaskSet(const Endpoint &endpoint, Description description, Json manifestTasks)
    : m_environment(endpoint.environment),
      m_url(endpoint.url),
      m_timeout(endpoint.connection.replyTime),
      m_description(std::move(description)),
      m_manifestTasks(std::move(manifestTasks)),
      m_http(endpoint.connection, nullptr)
{
}

Task<Json> TaskSet::request(QString path, Json body)
{
    HttpCall call{body.is_null() ? "GET" : "POST", m_url};
    call.url.setPath(m_url.path() + path);
    if (!body.is_null())
        call.body = QByteArray::fromStdString(dumpJson(body));
    if (m_environment) {
        const std::optional<HttpResponse> response = answerTaskApi(
            *m_environment,
            {.method = call.method, .path = path, .query = {}, .headers = {}, .body = call.body});
        co_return response && response->status == 200 ? parseJson(std::string_view(response->body)) : Json();
    }
    ES_TRY_VALUE(const HttpAnswer answer, m_http.fetch(call, m_timeout));
    // Some servers answer every unknown path with their page.
    if (answer.status == 404 || answer.status == 405 || answer.status == 501
        || (answer.succeeded() && answer.body.trimmed().startsWith('<')))
        co_return Json();
    ES_AWAIT(Result<Json> json,
             inBackground([answer] { return answer.json(); }, answer.body.size() > heavyBytes));
    if (!json)
        json.error().message.prepend(compose("The tasks cannot be read from %1. ", path));
    co_return json;
}

Task<> TaskSet::findTaskApi(QString path)
{
    ES_TRY_VALUE(const Json splits, request(path + "/splits"));
    for (const Json &split : itemsOf(splits)) {
        const Json body{{"split", split.is_object() ? member(split, "name") : split}};
        ES_TRY_VALUE(const Json counted, request(path + "/num_tasks", body));
        Json count = member(counted, "num_tasks");
        if (!count.is_number_integer()) {
            ES_TRY_VALUE(const Json listed, request(path + "/tasks", body));
            count = itemsOf(member(listed, "tasks")).size();
        }
        if (count > 0) {
            m_splits.push_back({textOf(body["split"]), count.get<qint64>()});
            m_apiPath = path;
        }
    }
    co_return {};
}

Task<> TaskSet::find()
{
    ES_AWAIT(const Result<Json> names, request("/list_environments"));
    if (names && !itemsOf(*names).empty())
        ES_TRY(findTaskApi('/' + textOf(names->front())));
    if (!m_apiPath.isEmpty())
        co_return {};
    ES_AWAIT(const Result<Json> routed, request("/tasks"));
    m_listed = tasksListedIn(routed.value_or(nullptr));
    if (m_listed.empty())
        m_listed = tasksListedIn(m_manifestTasks);
    if (m_listed.empty())
        m_listed = tasksListedIn(taskChoicesOf(m_description));
    if (m_listed.empty())
        m_listed = tasksListedIn(member(member(m_description.schemas, "reset"), "x-tasks"));
    if (m_listed.empty() && (hasBrokenDown(names) || hasBrokenDown(routed)))
        co_return Failure((hasBrokenDown(names) ? names : routed).error());
    for (const TaskRef &task : m_listed) {
        const auto split = std::ranges::find(m_splits, task.split, &Split::name);
        ++(split == m_splits.end() ? m_splits.emplace_back(Split{task.split}) : *split).count;
    }
    co_return {};
}

// An environment may have any of the three routes, and `tasks` may give only a preview.
Task<Json> TaskSet::fetchRows(Split split, qint64 start, qint64 stop)
{
    const Json whole{{"split", split.name.toStdString()}};
    Json range = whole;
    range["start"] = start;
    range["stop"] = stop;
    ES_TRY_VALUE(const Json ranged, request(m_apiPath + "/task_range", range));
    if (!ranged.is_null())
        co_return member(ranged, "tasks");
    ES_TRY_VALUE(const Json listed, request(m_apiPath + "/tasks", whole));
    if (const Json::array_t &all = itemsOf(member(listed, "tasks")); std::ssize(all) >= stop)
        co_return Json(Json::array_t(all.begin() + start, all.begin() + stop));
    Json rows = Json::array();
    for (qint64 index = start; index < stop; ++index) {
        Json one = whole;
        one["index"] = index;
        ES_TRY_VALUE(const Json fetched, request(m_apiPath + "/task", one));
        if (fetched.is_null())
            break;
        rows.push_back(member(fetched, "task"));
    }
    co_return rows;
}

Task<TaskRefs> TaskSet::readRange(Split split, qint64 start, qint64 stop)
{
    stop = std::min(stop, split.count);
    TaskRefs tasks;
    std::ranges::copy_if(m_listed, std::back_inserter(tasks), [&](const TaskRef &task) {
        return task.split == split.name && task.index >= start && task.index < stop;
    });
    if (!m_apiPath.isEmpty()) {
        ES_TRY_VALUE(Json rows, fetchRows(split, start, stop));
        if (std::ssize(itemsOf(rows)) != stop - start)
            co_return fail(ErrorCode::Mismatch,
                           compose("The split %1 should have %2, but %3 came for the indexes from %4 to %5.",
                                   split.name, counted(split.count, "task"), itemsOf(rows).size(), start,
                                   stop - 1),
                           "Check that num_tasks() agrees with get_task_range() and list_tasks().");
        for (Json &row : rows)
            tasks.push_back(TaskRef::of(split.name, start + std::ssize(tasks), std::move(row)));
    }
    for (TaskRef &task : tasks)
        task.reset = m_selection ? m_selection->selector.resetFor(task) : Json();
    co_return tasks;
}

Task<TaskRefs> TaskSet::readPage(Split split, qint64 start, qint64 most)
{
    // The first page is small, since tasks may be generated slowly. Later ones are large, since each request
    // makes an environment.
    const qint64 size = std::clamp<qint64>(3 * start, 25, 5'000);
    return readRange(std::move(split), start, start + std::min(size, most));
}

Task<TaskRefs> TaskSet::read(TaskFilter filter, qint64 most)
{
    filter.ids.removeDuplicates();
    const QStringList names = mapped(m_splits, &Split::name);
    if (!names.contains(filter.split) && (names.isEmpty() || filter.split == seedSplit))
        co_return seedTasksFor(filter, most);
    if (!filter.split.isEmpty() && !names.contains(filter.split))
        co_return fail(ErrorCode::NotFound, compose("There is no split \"%1\".", shortened(filter.split, 80)),
                       nearWordHint(filter.split, names, "The splits are"));
    const qint64 wanted = filter.ids.isEmpty() ? most : limits::tasks;
    TaskRefs tasks;
    for (const Split &split : m_splits) {
        if (!filter.split.isEmpty() && split.name != filter.split)
            continue;
        if (wanted >= limits::tasks && split.count > limits::tasks - std::ssize(tasks))
            co_return fail(ErrorCode::Unsupported,
                           compose("The split %1 has %2, and at most %3 can be read.", split.name,
                                   counted(split.count, "task"), limits::tasks),
                           "Ask for fewer tasks, or serve a smaller split.");
        for (qint64 start = 0; start < split.count && std::ssize(tasks) < wanted;) {
            ES_TRY_VALUE(TaskRefs page, readPage(split, start, wanted - std::ssize(tasks)));
            start += std::ssize(page);
            std::ranges::move(page, std::back_inserter(tasks));
        }
    }
    makeIdsUnique(tasks);
    if (!filter.ids.isEmpty()) {
        ES_TRY_VALUE(tasks, tasksWithIds(tasks, filter.ids));
    }
    tasks.resize(std::min(std::ssize(tasks), static_cast<std::ptrdiff_t>(most)));
    co_return tasks;
}

Task<> TaskSet::confirm(EnvClient *client, Request base)
{
    constexpr qint64 ofFirstSplit = 12;
    constexpr std::size_t mostSplits = 4;
    TaskRefs sample;
    for (std::size_t index = 0; index < std::min(m_splits.size(), mostSplits); ++index) {
        ES_TRY_VALUE(const TaskRefs first, readRange(m_splits[index], 0, index == 0 ? ofFirstSplit : 1));
        sample.insert(sample.end(), first.begin(), first.end());
    }
    if (m_description.takesSeed() && !hasMember(base.data, "seed"))
        base.data["seed"] = 0;
    const bool hasApi = !m_apiPath.isEmpty();
    ES_TRY_VALUE(m_selection,
                 confirmSelector(client, base,
                                 likelySelectors(m_description, hasApi ? sample : m_listed, hasApi), sample));
    for (const auto &[name, field] :
         membersOf(member(member(m_description.schemas, "action"), "properties"))) {
        const Json &usual = member(field, "default");
        const bool isFilledIn = m_description.isPlain() && name == m_selection->selector.argument;
        if (isTaskName(name) && !isFilledIn && std::ranges::count(sample, textOf(usual), &TaskRef::id) > 0)
            m_selection->warnings << compose("The action has a field %1 of its own. A step that leaves it "
                                             "out may be graded as the task %2.",
                                             name, textOf(usual));
    }
    co_return {};
}

Task<TaskRefs> TaskSet::choose(TaskFilter filter, EnvClient *client, Request base, qint64 most)
{
    if (m_splits.empty())
        ES_TRY(find());
    ES_TRY_VALUE(TaskRefs tasks, read(filter, most));
    if (tasks.front().reset.is_object())
        co_return tasks;
    ES_TRY(confirm(client, base));
    for (TaskRef &task : tasks) {
        task.reset = m_selection->selector.resetFor(task);
        if (task.reset.is_null())
            co_return fail(ErrorCode::InvalidInput, compose("The task %1 has no %2, which selects a task.",
                                                            task.id, m_selection->selector.field));
    }
    co_return tasks;
}

Task<TaskRef> TaskSet::chooseFirst(TaskFilter filter, EnvClient *client, Request *reset)
{
    ES_TRY_VALUE(const TaskRefs tasks, choose(filter, client, *reset, 1));
    reset->data.update(tasks.front().reset);
    if (tasks.front().split == seedSplit)
        reset->data["seed"] = tasks.front().index;
    co_return tasks.front();
}

} // namespace es
