#include "messagekinds.h"

#include "core/base/quickjson.h"

namespace es {

MessageKind MessageKind::of(Dialect dialect, std::string_view text)
{
    const Json fields = scalarsAt(text);
    const Json &type = member(fields, "type");
    if (dialect == Dialect::JsonRpc || type == "mcp") {
        const Json call = dialect == Dialect::JsonRpc ? fields : scalarsAt(text, "/data");
        return {.counted = member(call, "method") == "tools/call" ? ReplySummary::Step : ReplySummary::Other,
                .isJsonRpc = true};
    }
    const std::string name = stringOf(type);
    if (name == "step") {
        const bool listsTools = text.find("list_tools") != std::string_view::npos
                                && member(scalarsAt(text, "/data"), "type") == "list_tools";
        return {ReplySummary::Step, true, !listsTools};
    }
    if (name == "reset")
        return {ReplySummary::Reset, true, true};
    return name == "state" ? MessageKind{ReplySummary::State, true} : MessageKind{};
}

ReplySummary MessageKind::summaryOf(std::string_view reply) const
{
    // OpenEnv writes the type first, and parsing every observation would slow each step.
    constexpr std::size_t typeEnd = 24;
    if (!isJsonRpc && reply.substr(0, typeEnd).find(R"("error")") == std::string_view::npos)
        return {counted};
    const Json message = parseJson(reply).value_or(nullptr);
    const Json &data = member(message, "data");
    if (member(message, "type") != "error") {
        ReplySummary summary =
            isJsonRpc ? mcp::summaryOf(nullptr, data.is_null() ? message : data) : ReplySummary();
        summary.kind = counted;
        return summary;
    }
    // The code becomes a label of a metric, and a hand-written app may send anything.
    constexpr std::size_t longestCode = 40;
    const std::string code = stringOf(member(data, "code"));
    const bool isCode =
        !code.empty() && code.size() <= longestCode
        && std::ranges::all_of(code, [](char each) { return each == '_' || (each >= 'A' && each <= 'Z'); });
    return {counted, isCode ? code : "OTHER", stringOf(member(data, "message"))};
}

} // namespace es
