#include "toolrefusal.h"

#include <QRegularExpression>

namespace es {

ToolRefusal refusalOfToolCall(const Json &error)
{
    constexpr auto anyCase = QRegularExpression::CaseInsensitiveOption;
    // How FastMCP, OpenEnv and our own server begin their refusals.
    static const QRegularExpression unknown(R"(\A(unknown tool|tool( '[^']*')? not found))", anyCase);
    static const QRegularExpression invalid(R"(\A(\d+ validation errors? for call\[|invalid arguments\b))",
                                            anyCase);
    static const QRegularExpression guessedFrom("not found|unknown tool|invalid|argument", anyCase);

    const QString message = textOf(member(error, "message"));
    const Json &type = member(error, "error_type");
    const bool isTypeMeant = !message.contains(guessedFrom);
    if (message.contains(unknown) || (isTypeMeant && type == "tool_not_found"))
        return ToolRefusal::UnknownTool;
    if (message.contains(invalid) || (isTypeMeant && type == "invalid_args"))
        return ToolRefusal::InvalidArguments;
    return ToolRefusal::None;
}

} // namespace es
