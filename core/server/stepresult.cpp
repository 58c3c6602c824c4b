#include "stepresult.h"

namespace es {

void StepResult::write(JsonWriter &out, EmptyMetadata emptyMetadata) const
{
    out.beginMap();
    out.key("observation").beginMap();
    out.key("metadata").raw(metadata);
    out.rawMembers(observation);
    out.endMap();
    out.key("reward");
    if (reward)
        out.number(*reward);
    else
        out.null();
    out.key("done").boolean(done);
    if (const bool empty = metadata == "{}"; !empty || emptyMetadata == EmptyMetadata::Null)
        out.key("metadata").raw(empty ? "null" : metadata);
    out.endMap();
}

Result<Json> StepResult::toJson() const
{
    Result<Json> fields = parseJson(std::string_view(observation));
    Result<Json> extras = metadata == "{}" ? Json::object() : parseJson(std::string_view(metadata));
    if (!fields || !extras)
        return fields ? extras : fields;
    Json::object_t seen;
    seen.reserve(fields->size() + 1);
    seen.emplace_back("metadata", *extras);
    for (auto &[name, value] : fields->get_ref<Json::object_t &>())
        seen.emplace_back(name, std::move(value));
    Json::object_t result;
    result.reserve(4);
    result.emplace_back("observation", std::move(seen));
    result.emplace_back("reward", reward ? Json(*reward) : Json());
    result.emplace_back("done", done);
    if (!extras->empty())
        result.emplace_back("metadata", std::move(*extras));
    return Json(std::move(result));
}

Json ToolOutcome::result() const
{
    const Json text{{"type", "text"},
                    {"text", data.is_string() ? stringOf(data) : dumpJson(data)},
                    {"annotations", nullptr},
                    {"meta", nullptr}};
    Json wrapped;
    wrapped["content"] = Json::array({text});
    // Structured content must be an object, so anything else is wrapped and marked as such.
    wrapped["structured_content"] = data.is_object() ? data : Json{{"result", data}};
    wrapped["meta"] = data.is_object() ? Json() : Json{{"fastmcp", {{"wrap_result", true}}}};
    wrapped["data"] = data;
    wrapped["is_error"] = false;
    return wrapped;
}

Json ToolOutcome::observation(const std::string &toolName) const
{
    const bool failed = !errorType.empty();
    return {{"tool_name", toolName},
            {"result", failed ? Json() : result()},
            {"error", failed ? Json{{"error_type", errorType}, {"message", errorMessage}} : Json()}};
}

} // namespace es
