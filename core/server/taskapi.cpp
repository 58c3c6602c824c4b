#include "taskapi.h"

#include "publishedschemas.h"

#include "core/base/text.h"

namespace es {
namespace {

const Environment::Split *findSplit(const Environment &environment, const Json &name)
{
    const auto found = std::ranges::find(environment.splits, stringOf(name), &Environment::Split::name);
    return found == environment.splits.end() ? nullptr : &*found;
}

/// As in Python, a negative index counts from the end. One that is far out of range stays out of range.
qint64 positionOf(const Json &index, qint64 count)
{
    const long double given = isBigInteger(index) ? approximateValueOf(index) : index.get<long double>();
    return static_cast<qint64>(std::clamp<long double>(given < 0 ? given + count : given, -1, count));
}

Json splitList(const Environment &environment)
{
    return mapped<Json::array_t>(environment.splits, [](const Environment::Split &split) {
        const bool isTyped = split.name == "train" || split.name == "test";
        return Json{{"name", split.name}, {"type", isTyped ? split.name : "validation"}};
    });
}

HttpResponse answerAboutSplit(const Environment &environment, const QString &route, const Json &body)
{
    const Environment::Split *split = findSplit(environment, body["split"]);
    if (!split)
        return HttpResponse::failure(400, "There is no split " + dumpJson(body["split"]));
    const Json::array_t &tasks = split->tasks;
    const qint64 count = std::ssize(tasks);
    if (route == "num_tasks")
        return {200, dumpJson({{"num_tasks", count}})};
    if (route == "task") {
        const qint64 index = positionOf(body["index"], count);
        return index < 0 || index == count ? HttpResponse::failure(400, "Invalid task index")
                                           : HttpResponse{200, dumpJson({{"task", tasks[index]}})};
    }
    const auto bound = [&](const char *name, qint64 absent) {
        return member(body, name).is_null() ? absent : std::max<qint64>(0, positionOf(body[name], count));
    };
    const qint64 start = bound("start", 0);
    Json reply;
    reply["tasks"] =
        Json::array_t(tasks.begin() + start, tasks.begin() + std::max(start, bound("stop", count)));
    if (route == "tasks")
        reply["env_name"] = environment.name();
    return {200, dumpJson(reply)};
}

} // namespace

std::optional<HttpResponse> answerTaskApi(const Environment &environment, const HttpRequest &request)
{
    struct Route
    {
        const char *pythonMethod;
        /// Nothing for a GET.
        std::optional<Envelope> body;
    };
    static const QHash<QString, Route> routes{{"splits", {"list_splits", {}}},
                                              {"tasks", {"list_tasks", Envelope::Split}},
                                              {"num_tasks", {"num_tasks", Envelope::Split}},
                                              {"task", {"get_task", Envelope::OneTask}},
                                              {"task_range", {"get_task_range", Envelope::TaskRange}}};
    if (request.path == "/list_environments")
        return request.refusalUnless("GET").value_or(
            HttpResponse{200, dumpJson(Json::array({environment.name()}))});
    const QString name = request.path.section('/', 1, -2);
    const auto route = routes.find(request.path.section('/', -1));
    if (name.isEmpty() || route == routes.end())
        return std::nullopt;
    if (std::optional<HttpResponse> refusal = request.refusalUnless(route->body ? "POST" : "GET"))
        return refusal;
    const Answer<Json> body = route->body ? readBody(request.body, envelopeSchema(*route->body)) : Json();
    if (!body)
        return HttpResponse::refusing(body.error());
    if (name.compare(toQString(environment.name()), Qt::CaseInsensitive) != 0)
        return HttpResponse::failure(404, "unknown environment '" + name.toStdString() + '\'');
    if (environment.splits.empty())
        return HttpResponse::failure(501, route->pythonMethod
                                              + std::string(" is not supported for this environment"));
    return route->body ? answerAboutSplit(environment, route.key(), *body)
                       : HttpResponse{200, dumpJson(splitList(environment))};
}

Answer<> chooseTask(const Environment &environment, Json &arguments, std::uint64_t seed)
{
    if (environment.splits.empty())
        return {};
    const Environment::Split *named = findSplit(environment, member(arguments, "split"));
    const Environment::Split &split = named ? *named : environment.splits.front();
    const qint64 count = std::ssize(split.tasks);
    arguments["split"] = split.name;
    if (Json &index = arguments["index"]; index.is_null())
        index = seed % split.tasks.size();
    else if (positionOf(index, count) == count)
        return refuse("EXECUTION_ERROR", compose("The split %1 has %2, so there is none with the index %3.",
                                                 split.name, counted(count, "task"), jsonText(index))
                                             .toStdString());
    return {};
}

} // namespace es
