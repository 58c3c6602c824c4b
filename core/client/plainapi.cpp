#include "plainapi.h"

#include "core/base/limits.h"
#include "core/base/text.h"

#include <QRegularExpression>

namespace es {
namespace {

constexpr std::string_view componentPrefix = "#/components/schemas/";

const Json &componentOf(const Json &openApi, const Json &reference)
{
    static const Json none;
    const std::string target = stringOf(reference);
    if (!target.starts_with(componentPrefix))
        return none;
    return member(member(member(openApi, "components"), "schemas"), target.substr(componentPrefix.size()));
}

/// The model behind FastAPI's wrappers: a reference, `allOf: [X]` or `anyOf: [X, null]`.
const Json &unwrapped(const Json &openApi, const Json &schema)
{
    const Json *current = &schema;
    for (int hops = 0; hops < limits::nesting; ++hops) {
        const Json &all = member(*current, "allOf");
        const Json &any = member(*current, "anyOf");
        if (hasMember(*current, "$ref"))
            current = &componentOf(openApi, (*current)["$ref"]);
        else if (all.is_array() && all.size() == 1)
            current = &all[0];
        else if (any.is_array() && any.size() == 2 && member(any[1], "type") == "null")
            current = &any[0];
        else
            break;
    }
    return *current;
}

void collectReferences(const Json &value, std::vector<std::string> &found)
{
    if (member(value, "$ref").is_string())
        found.push_back(stringOf(value["$ref"]));
    for (auto item = value.begin(); value.is_structured() && item != value.end(); ++item)
        collectReferences(*item, found);
}

/// `schema` with the components that it refers to, under the same addresses.
Json selfContained(const Json &openApi, Json schema)
{
    std::vector<std::string> wanted;
    collectReferences(schema, wanted);
    Json components = Json::object();
    while (!wanted.empty()) {
        const std::string reference = wanted.back();
        wanted.pop_back();
        const Json &component = componentOf(openApi, reference);
        if (!component.is_null()
            && components.emplace(reference.substr(componentPrefix.size()), Json(component)).second)
            collectReferences(component, wanted);
    }
    if (!components.empty())
        schema["components"] = {{"schemas", std::move(components)}};
    return schema;
}

struct Operation
{
    std::string path;
    std::string method;
    const Json *source = nullptr;
};

/// Of /step, /api/step and /step/{session}, the one with the shortest path.
std::optional<Operation> findOperation(const Json &openApi, const QString &name,
                                       std::initializer_list<const char *> methods)
{
    const QRegularExpression ending(compose(R"(\A/(.*/)?%1(/\{\w+\})*/?\z)", name));
    std::optional<Operation> best;
    const Json &paths = member(openApi, "paths");
    for (auto entry = paths.begin(); paths.is_object() && entry != paths.end(); ++entry) {
        const auto *method = std::ranges::find_if(methods, [&](auto one) { return hasMember(*entry, one); });
        if (method != methods.end() && ending.match(toQString(entry.key())).hasMatch()
            && (!best || entry.key().size() < best->path.size()))
            best = Operation{entry.key(), *method, &member(*entry, *method)};
    }
    return best;
}

const Json &bodyOf(const Json &openApi, const Operation &operation)
{
    const Json &content = member(member(*operation.source, "requestBody"), "content");
    return unwrapped(openApi, member(member(content, "application/json"), "schema"));
}

void addParameter(Json &form, const Json &parameter)
{
    const std::string name = stringOf(member(parameter, "name"));
    if (hasMember(member(form, "properties"), name))
        return;
    const Json &schema = member(parameter, "schema");
    form["type"] = "object";
    Json &field = form["properties"][name] = schema.is_object() ? schema : Json::object();
    if (hasMember(parameter, "description"))
        field["description"] = parameter["description"];
    if (member(parameter, "required") == true && !isSessionName(name))
        form["required"].push_back(name);
}

/// The client fills in the session itself.
Json withOptionalSession(Json schema)
{
    if (member(schema, "required").is_array()) {
        std::erase_if(schema["required"].get_ref<Json::array_t &>(),
                      [](const Json &name) { return isSessionName(stringOf(name)); });
    }
    return schema;
}

/// The route's entry. Adds its parameters to `form`.
Json describeRoute(const Json &openApi, const Operation &operation, Json &form)
{
    Json route{{"method", toQString(operation.method).toUpper().toStdString()},
               {"path", operation.path},
               {"parameters", Json::object()},
               {"fields", Json::array()}};
    for (const Json &parameter : member(*operation.source, "parameters")) {
        const std::string name = stringOf(member(parameter, "name"));
        const std::string place = stringOf(member(parameter, "in"));
        if (name.empty() || place == "cookie")
            continue;
        route["parameters"][name] = place;
        // The seed has a field of its own, and credentials come with the connection.
        if (name != "seed" && (place != "header" || isSessionName(name)))
            addParameter(form, parameter);
    }
    const Json &body = bodyOf(openApi, operation);
    for (const auto &field : member(body, "properties").items())
        route["fields"].push_back(field.key());
    if (member(withOptionalSession(body), "required") == Json::array({"action"})
        && member(unwrapped(openApi, member(member(body, "properties"), "action")), "type") == "object")
        route["wraps"] = true;
    return route;
}

} // namespace

bool isSessionName(std::string_view name)
{
    static const QRegularExpression names(R"(\A(x[-_])?(session|episode|env|game)[-_]?id\z)",
                                          QRegularExpression::CaseInsensitiveOption);
    return names.match(toQString(name)).hasMatch();
}

bool isTaskName(std::string_view name)
{
    static const QRegularExpression names(
        R"(\A(task|scenario|problem|puzzle|case|challenge|mission|difficulty|level))"
        R"(([-_]?(id|name|key|type|level|index|idx|number|num))?\z)",
        QRegularExpression::CaseInsensitiveOption);
    return names.match(toQString(name)).hasMatch();
}

bool isFrameworkApi(const Json &openApi)
{
    const std::optional<Operation> step = findOperation(openApi, "step", {"post"});
    // A hand-written server may borrow OpenEnv's title and models, but not the summary of its route, which
    // FastAPI then makes from the function's name.
    if (step
        && textOf(member(*step->source, "operationId"))
               == textOf(member(*step->source, "summary")).toLower().replace(' ', '_') + "_step_post")
        return false;
    if (member(member(openApi, "info"), "title") == "OpenEnv Environment HTTP API")
        return true;
    if (!step)
        return false;
    const Json &fields = member(bodyOf(openApi, *step), "properties");
    return hasMember(fields, "action") && hasMember(fields, "timeout_s") && hasMember(fields, "request_id");
}

std::optional<Description> describePlainApi(const Json &openApi)
{
    const std::optional<Operation> reset = findOperation(openApi, "reset", {"post", "get"});
    const std::optional<Operation> step = findOperation(openApi, "step", {"post", "put", "get"});
    if (!reset || !step)
        return std::nullopt;

    Description description;
    Json parameters = Json::object();
    Json action = bodyOf(openApi, *step);
    description.routes["reset"] = describeRoute(openApi, *reset, parameters);
    // With no body, the parameters are the action, unless the reset has them too: then the body is only
    // untyped.
    const auto isOwn = [&](const Json &parameter) {
        return !hasMember(description.routes["reset"]["parameters"], stringOf(member(parameter, "name")));
    };
    const bool takesParameters =
        action.is_null() && std::ranges::all_of(member(*step->source, "parameters"), isOwn);
    description.routes["step"] = describeRoute(openApi, *step, takesParameters ? action : parameters);
    if (const std::optional<Operation> state = findOperation(openApi, "state", {"get", "post"}))
        description.routes["state"] = describeRoute(openApi, *state, parameters);

    const auto published = [&](Json schema) {
        return schema.is_object() ? selfContained(openApi, withOptionalSession(std::move(schema))) : Json();
    };
    description.schemas["action"] = published(std::move(action));
    description.schemas["reset"] = published(bodyOf(openApi, *reset));
    description.schemas["query"] = published(std::move(parameters));
    const Json &info = member(openApi, "info");
    description.metadata = {{"name", member(info, "title")}, {"description", member(info, "description")}};
    return description;
}

Description assumePlainApi()
{
    const auto route = [](const char *method, const char *path) {
        return Json{{"method", method}, {"path", path}};
    };
    return {.routes = {{"reset", route("POST", "/reset")},
                       {"step", route("POST", "/step")},
                       {"state", route("GET", "/state")}}};
}

} // namespace es
