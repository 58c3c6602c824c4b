#include "publishedschemas.h"

namespace es {
namespace {

Json literal(std::string_view text)
{
    return parseJson(text).value();
}

const Json &baseFields()
{
    static const Json fields = literal(R"({
        "action": {
            "metadata": {"type": "object", "additionalProperties": true, "description": "Free-form notes"}
        },
        "observation": {
            "done": {"type": "boolean", "default": false, "description": "Whether the episode is over"},
            "reward": {"anyOf": [{"type": "number"}, {"type": "null"}], "default": null},
            "metadata": {"type": "object", "additionalProperties": true, "description": "Free-form notes"}
        },
        "state": {
            "episode_id": {"anyOf": [{"type": "string"}, {"type": "null"}], "default": null},
            "step_count": {"type": "integer", "minimum": 0, "default": 0}
        },
        "reset": {
            "seed": {"anyOf": [{"type": "integer", "minimum": 0}, {"type": "null"}], "default": null,
                     "description": "The same seed and actions give the same episode"},
            "episode_id": {"anyOf": [{"type": "string", "maxLength": 255}, {"type": "null"}], "default": null,
                           "description": "A name for the episode"}
        }
    })");
    return fields;
}

const Json &toolShapes()
{
    static const Json shapes = literal(R"({
        "action": {
            "type": "object",
            "properties": {
                "type": {"type": "string", "const": "call_tool", "default": "call_tool"},
                "tool_name": {"type": "string", "description": "The tool to call"},
                "arguments": {"type": "object", "additionalProperties": true}
            },
            "required": ["tool_name"],
            "additionalProperties": false
        },
        "observation": {
            "type": "object",
            "properties": {
                "tool_name": {"type": "string"},
                "result": {"default": null},
                "error": {"default": null, "anyOf": [
                    {"type": "object", "required": ["error_type", "message"], "additionalProperties": false,
                     "properties": {
                         "error_type": {"type": "string", "enum": [
                             "execution_error", "invalid_args", "transport_error", "tool_not_found", "timeout"]},
                         "message": {"type": "string"}}},
                    {"type": "null"}]}
            },
            "required": ["tool_name"],
            "additionalProperties": false
        }
    })");
    return shapes;
}

Json taskArguments(const Json &splits)
{
    Json arguments = literal(R"({
        "split": {"anyOf": [{"type": "string", "enum": []}, {"type": "null"}], "default": null,
                  "description": "The task's split. The first one by default"},
        "index": {"anyOf": [{"type": "integer", "minimum": 0}, {"type": "null"}], "default": null,
                  "description": "The task's index in its split. By default the seed picks one"}
    })");
    for (const Json &split : splits)
        arguments["split"]["anyOf"][0]["enum"].push_back(member(split, "name"));
    return arguments;
}

Json withBase(const Json &declared, std::string_view base, std::string_view title)
{
    Json schema = declared.is_object() ? declared : Json::object();
    Json properties = member(baseFields(), base);
    if (const Json &own = member(declared, "properties"); own.is_object())
        properties.update(own);
    schema["type"] = "object";
    schema["properties"] = std::move(properties);
    schema["title"] = title;
    return schema;
}

} // namespace

Json publishedSchemas(const Json &description)
{
    const bool usesTools = !member(description, "tools").empty();
    const Json &stepping = usesTools ? toolShapes() : description;
    Json schemas;
    schemas["action"] =
        withBase(member(stepping, "action"), "action", usesTools ? "CallToolAction" : "Action");
    schemas["observation"] = withBase(member(stepping, "observation"), "observation",
                                      usesTools ? "CallToolObservation" : "Observation");
    schemas["state"] = withBase(member(description, "state"), "state", "State");
    schemas["reset_observation"] =
        withBase(member(description, "reset_observation"), "observation", "Observation");
    schemas["reset"] = withBase(member(description, "reset"), "reset", "ResetArguments");
    if (hasMember(description, "splits"))
        schemas["reset"]["properties"].update(taskArguments(description["splits"]));
    // Trainers pass whole rows of a data set to reset, and the Python server drops what it does not know.
    schemas["reset"]["additionalProperties"] = true;
    return schemas;
}

const Json &envelopeSource(Envelope envelope)
{
    // In the order of the enum.
    static const Json sources = literal(R"([
        {"properties": {"type": {}, "data": {"type": "object"}}, "additionalProperties": false},
        {"properties": {"type": {}, "data": {"type": "object"}}, "additionalProperties": false,
         "required": ["data"]},
        {"properties": {"type": {}}, "additionalProperties": false},
        {"properties": {"metadata": {"type": "object"}, "type": {}}, "additionalProperties": false},
        {"type": "object", "required": ["jsonrpc", "method"], "additionalProperties": false,
         "properties": {"jsonrpc": {"type": "string", "const": "2.0"}, "method": {"type": "string"},
                        "params": {"type": "object"}, "id": {"type": ["string", "integer", "null"]}}},
        {"type": "object", "required": ["action"],
         "properties": {"action": {"type": "object"},
                        "timeout_s": {"anyOf": [{"type": "number", "exclusiveMinimum": 0}, {"type": "null"}]},
                        "request_id": {"anyOf": [{"type": "string", "maxLength": 255}, {"type": "null"}]}}},
        {"type": "object", "required": ["split"], "additionalProperties": false,
         "properties": {"split": {"type": "string"}}},
        {"type": "object", "required": ["split", "index"], "additionalProperties": false,
         "properties": {"split": {"type": "string"}, "index": {"type": "integer"}}},
        {"type": "object", "required": ["split"], "additionalProperties": false,
         "properties": {"split": {"type": "string"},
                        "start": {"anyOf": [{"type": "integer"}, {"type": "null"}]},
                        "stop": {"anyOf": [{"type": "integer"}, {"type": "null"}]}}}
    ])");
    return sources[static_cast<std::size_t>(envelope)];
}

const Schema &envelopeSchema(Envelope envelope)
{
    static const std::vector<SchemaDocument> compiled = [] {
        std::vector<SchemaDocument> documents;
        for (int index = 0; index <= static_cast<int>(Envelope::TaskRange); ++index)
            documents.push_back(
                SchemaDocument::compile(envelopeSource(static_cast<Envelope>(index))).value());
        return documents;
    }();
    return compiled[static_cast<std::size_t>(envelope)].root();
}

Json toolCall(const std::string &name, Json arguments)
{
    return {{"type", "call_tool"}, {"tool_name", name}, {"arguments", std::move(arguments)}};
}

} // namespace es
