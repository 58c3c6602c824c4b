#include "app/ctl/evalflags.h"

#include "core/base/text.h"

#include <CLI/CLI.hpp>

namespace es::cli {

Result<> EvalFlags::judgeErrors(qint64 errors, qint64 episodes) const
{
    if ((!minReturn && !maxErrorRate)
        || static_cast<double>(errors) <= maxErrorRate.value_or(0) * static_cast<double>(episodes) + 1e-9)
        return {};
    return fail(
        ErrorCode::Failed,
        compose("%1 of %2 had an error or no score, and the mean leaves those out.", errors, episodes),
        "To allow some, give --max-error-rate.");
}

CLI::Option *addParameter(CLI::App &command, const std::string &flag, Json &parameters,
                          const std::string &key, ParameterKind kind, const std::string &help)
{
    constexpr std::array typeNames{"TEXT", "INT", "NUMBER", "JSON"};
    const auto take = [=, &parameters](const std::string &text) {
        const Json value =
            kind == ParameterKind::Text ? Json(text) : parseJson(std::string_view(text)).value_or(nullptr);
        bool isNumber = false;
        const double number = toQString(text).toDouble(&isNumber);
        if (kind == ParameterKind::Integer && !value.is_number_unsigned())
            throw CLI::ValidationError(flag, "A whole number, 0 or more, is needed here.");
        if (kind == ParameterKind::Number && !(isNumber && std::isfinite(number)))
            throw CLI::ValidationError(flag, "A number is needed here.");
        if (kind == ParameterKind::Object && !value.is_object())
            throw CLI::ValidationError(flag, "A JSON object is needed here, in single quotes for a shell.");
        parameters[key] = kind == ParameterKind::Number ? Json(number) : value;
    };
    return command.add_option_function<std::string>(flag, take, help)
        ->type_name(typeNames[static_cast<std::size_t>(kind)]);
}

} // namespace es::cli
