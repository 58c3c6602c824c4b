#include "functions.h"

#include "core/base/text.h"
#include "core/schema/validator.h"
#include "core/server/publishedschemas.h"
#include "core/shapes/pageactions.h"

namespace es {

namespace {

constexpr const char *pageActionGuide =
    "Take one action in the browser. action_type is click (with bid), fill (bid, text), select_option (bid, "
    "value), goto (url), scroll (direction: up or down), send_keys (text, in which a line break is Enter) or "
    "noop. A bid is what stands in brackets in the latest axtree_txt. Only the last three pages stay in "
    "view.";

/// OpenAI refuses an array without `items`, which is how Pydantic writes a tuple.
void giveArraysItems(Json &schema)
{
    if (!schema.is_structured())
        return;
    for (Json &inner : schema)
        giveArraysItems(inner);
    if (member(schema, "type") == "array" && !member(schema, "items").is_object()) {
        const Json &positions = member(schema, "prefixItems");
        Json items = positions.empty() ? Json::object() : Json{{"anyOf", positions}};
        schema["items"] = std::move(items);
    }
}

Functions::Function functionFor(std::string name, std::string description, Json schema)
{
    Functions::Function function{std::move(name), std::move(description), {}};
    function.schema = SchemaDocument::compileOrOpen(schema);
    if (!schema.is_object())
        schema = Json::object();
    function.isWrapped = std::ranges::any_of(std::array{"oneOf", "anyOf", "allOf", "$ref"},
                                             [&](const char *key) { return hasMember(schema, key); });
    if (function.isWrapped) {
        Json wrapper{{"required", Json::array({"action"})}};
        for (const char *key : {"$defs", "definitions"}) {
            if (hasMember(schema, key))
                wrapper[key] = schema[key];
            schema.erase(key);
        }
        wrapper["properties"]["action"] = std::move(schema);
        schema = std::move(wrapper);
    }
    schema["type"] = "object";
    if (!member(schema, "properties").is_object())
        schema["properties"] = Json::object();
    giveArraysItems(schema);
    function.parameters = std::move(schema);
    return function;
}

std::string allowedFunctionName(const QString &name, const std::vector<Functions::Function> &earlier)
{
    static const QRegularExpression forbidden("[^a-zA-Z0-9_-]");
    constexpr qsizetype longest = 64;
    QString allowed = name.isEmpty() ? "tool" : name.left(longest).replace(forbidden, "_");
    if (std::ranges::count(earlier, allowed.toStdString(), &Functions::Function::name) > 0)
        allowed = compose("%1_%2", allowed.left(longest - 8), earlier.size());
    return allowed.toStdString();
}

/// Just past the brace that closes the one at `start`, or 0.
std::size_t endOfObject(std::string_view text, std::size_t start)
{
    int depth = 0;
    bool isInText = false;
    for (std::size_t at = start; at < text.size(); ++at) {
        if (isInText && text[at] == '\\')
            ++at;
        else if (text[at] == '"')
            isInText = !isInText;
        else if (!isInText && text[at] == '{')
            ++depth;
        else if (!isInText && text[at] == '}' && --depth == 0)
            return at + 1;
    }
    return 0;
}

std::vector<Json> objectsInText(std::string_view text)
{
    // Each failure may have read the rest of the text.
    constexpr int mostFailures = 200;
    std::vector<Json> objects;
    int failures = 0;
    for (std::size_t start = text.find('{'); start < text.size() && failures < mostFailures;
         start = text.find('{', start + 1)) {
        // LaTeX and code have many braces that begin no object, and those must not count as failures.
        const std::size_t next = text.find_first_not_of(" \t\r\n", start + 1);
        if (next == std::string_view::npos || (text[next] != '"' && text[next] != '}'))
            continue;
        const std::size_t end = endOfObject(text, start);
        if (Result<Json> object = parseJson(text.substr(start, end == 0 ? 0 : end - start))) {
            objects.push_back(std::move(*object));
            start = end - 1;
        } else {
            ++failures;
        }
    }
    return objects;
}

} // namespace

Functions::Functions(const Description &description, const Json &tools) : m_areTools(description.usesTools())
{
    if (!m_areTools) {
        m_functions.push_back(
            functionFor("act", "Take one action in the environment.", member(description.schemas, "action")));
        if (takesPageActions(m_functions.back().schema.root()))
            m_functions.back().description = pageActionGuide;
        // The framework adds `metadata` to every action, and the model has no use for it.
        if (Function &act = m_functions.back(); !act.schema.root().shape().isRequired("metadata"))
            act.parameters["properties"].erase("metadata");
        return;
    }
    for (const Json &tool : tools) {
        m_functions.push_back(functionFor(allowedFunctionName(es::textOf(member(tool, "name")), m_functions),
                                          stringOf(member(tool, "description")),
                                          member(tool, "input_schema")));
        m_functions.back().tool = stringOf(member(tool, "name"));
    }
}

Result<Json> Functions::actionOf(const FunctionCall &call) const
{
    const auto function = std::ranges::find_if(m_functions, [&](const Function &one) {
        return one.name == call.name || (m_areTools && one.tool == call.name);
    });
    if (function == m_functions.end())
        return fail(ErrorCode::InvalidInput,
                    compose("There is no function \"%1\".", shortened(toQString(call.name), 80)));
    Result<Json> arguments = isEmptyText(call.arguments) || call.arguments.is_null() ? Json::object()
                             : call.arguments.is_string() ? parseJson(es::textOf(call.arguments))
                                                          : Result<Json>(call.arguments);
    if (arguments && function->isWrapped && arguments->size() == 1
        && member(*arguments, "action").is_object())
        *arguments = Json(member(*arguments, "action"));
    if (!arguments || !arguments->is_object())
        return fail(ErrorCode::InvalidInput, "The arguments are not a JSON object.");
    if (const Violations wrong = validateLeniently(function->schema.root(), *arguments); !wrong.empty())
        return fail(ErrorCode::InvalidInput,
                    compose("It does not fit the schema: %1.", describeViolations(wrong)));
    if (!m_areTools)
        return arguments;
    return toolCall(function->tool, std::move(*arguments));
}

Result<Json> Functions::actionInText(const QString &text) const
{
    // What a model tries out while it thinks is no answer.
    const qsizetype thought = text.lastIndexOf("</think>");
    const bool isThinking = thought < 0 && text.contains("<think>");
    std::vector<Json> objects = objectsInText(isThinking ? "" : text.mid(thought + 1).toStdString());
    std::ranges::reverse(objects);
    for (const Json &object : objects) {
        if (Result<Json> action = actionInObject(object))
            return action;
    }
    if (objects.empty())
        return fail(ErrorCode::NotFound, "It has no function call and no JSON object.");
    return actionInObject(objects.front());
}

Result<Json> Functions::actionInObject(const Json &object) const
{
    const Json &name = member(object, hasMember(object, "tool_name") ? "tool_name" : "name");
    const char *arguments = hasMember(object, "parameters") ? "parameters" : "arguments";
    if (name.is_string() && (m_areTools || (name == "act" && hasMember(object, arguments))))
        return actionOf({stringOf(name), member(object, arguments)});
    if (m_functions.size() != 1)
        return fail(ErrorCode::InvalidInput, "The JSON object has no \"name\" of a function.");
    return actionOf({m_functions.front().name, object});
}

FunctionCall Functions::callOf(const Json &action) const
{
    const std::string tool = m_areTools ? stringOf(member(action, "tool_name")) : std::string();
    const auto function = std::ranges::find(m_functions, tool, &Function::tool);
    Json arguments = m_areTools ? member(action, "arguments") : action;
    if (!arguments.is_object())
        arguments = Json::object();
    if (function == m_functions.end())
        return {allowedFunctionName(toQString(tool), {}), arguments};
    return {function->name, function->isWrapped ? Json{{"action", arguments}} : arguments};
}

QString Functions::textOf(const Json &action) const
{
    const FunctionCall call = callOf(action);
    return jsonText(m_areTools ? Json{{"name", call.name}, {"arguments", call.arguments}} : call.arguments);
}

QString Functions::instructions() const
{
    if (!m_areTools)
        return (takesPageActions(m_functions.front().schema.root()) ? pageActionGuide + QString('\n')
                                                                    : QString())
               + "End your answer with the action, as one JSON object that fits this schema:\n"
               + jsonText(m_functions.front().parameters);
    QStringList lines{
        R"(End your answer with one JSON object, {"name": ..., "arguments": {...}}, that calls one of these:)"};
    for (const Function &function : m_functions)
        lines.append(compose("%1: %2 Its arguments: %3", function.name, function.description,
                             jsonText(function.parameters)));
    return lines.join('\n');
}

} // namespace es
