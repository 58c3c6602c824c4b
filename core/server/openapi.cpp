#include "openapi.h"

#include "publishedschemas.h"

namespace es {
namespace {

Json jsonContent(Json schema)
{
    return {{"application/json", {{"schema", std::move(schema)}}}};
}

Json component(const std::string &name)
{
    return {{"$ref", "#/components/schemas/" + name}};
}

Json operation(const char *summary, Json reply = {{"type", "object"}}, Json body = {})
{
    Json described{{"summary", summary}};
    if (!body.is_null())
        described["requestBody"]["content"] = jsonContent(std::move(body));
    described["responses"]["200"] = {{"description", "Success"}, {"content", jsonContent(std::move(reply))}};
    return described;
}

Json inEpisode(Json described)
{
    described["parameters"].push_back({{"name", "X-Session-Id"},
                                       {"in", "header"},
                                       {"description", "Picks an episode other than the default one"},
                                       {"schema", {{"type", "string"}}}});
    if (described.contains("requestBody"))
        described["responses"]["422"]["description"] = "The body does not fit its schema";
    return described;
}

Json resultOf(const std::string &observation)
{
    Json result{{"type", "object"}, {"required", {"observation", "reward", "done"}}};
    result["properties"]["observation"] = component(observation);
    result["properties"]["reward"]["type"] = Json::array({"number", "null"});
    result["properties"]["done"]["type"] = "boolean";
    result["properties"]["metadata"]["type"] = Json::array({"object", "null"});
    return result;
}

} // namespace

Json openApiDocument(const Environment &environment, bool production)
{
    Json paths;
    if (!production) {
        Json stepRequest = envelopeSource(Envelope::HttpStep);
        stepRequest["properties"]["action"] = component("action");
        paths["/reset"]["post"] =
            inEpisode(operation("Start an episode", resultOf("reset_observation"), component("reset")));
        paths["/step"]["post"] = inEpisode(operation("Take an action", resultOf("observation"), stepRequest));
        paths["/state"]["get"] = inEpisode(operation("Read the state", component("state")));
    }
    paths["/health"]["get"] = operation("Check that the server runs");
    paths["/metadata"]["get"] = operation("Describe the environment");
    paths["/schema"]["get"] = operation("Read the JSON Schemas");
    paths["/mcp"]["post"] =
        operation("Make a JSON-RPC request", {{"type", "object"}}, envelopeSource(Envelope::JsonRpc));
    if (!environment.splits.empty()) {
        const std::string base = '/' + environment.name();
        paths[base + "/splits"]["get"] = operation("List the splits", {{"type", "array"}});
        for (const auto &[route, summary, body] :
             {std::tuple("/num_tasks", "Count a split's tasks", Envelope::Split),
              {"/tasks", "List a split's tasks", Envelope::Split},
              {"/task", "Read one task", Envelope::OneTask},
              {"/task_range", "Read a range of tasks", Envelope::TaskRange}})
            paths[base + route]["post"] = operation(summary, {{"type", "object"}}, envelopeSource(body));
    }

    return {{"openapi", "3.1.0"},
            {"info", {{"title", "OpenEnv Environment HTTP API"}, {"version", "1.0.0"}}},
            {"paths", std::move(paths)},
            {"components", {{"schemas", environment.schemas}}}};
}

} // namespace es
