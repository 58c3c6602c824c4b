#include "options.h"

#include "core/base/text.h"

#include <CLI/CLI.hpp>

namespace es::cli {

CLI::Option *addText(CLI::App &command, const std::string &name, QString &target, const std::string &help)
{
    return command.add_option_function<std::string>(
        name, [&target](const std::string &value) { target = toQString(value); }, help);
}

CLI::Option *addTexts(CLI::App &command, const std::string &name, QStringList &target,
                      const std::string &help)
{
    // Not as a vector, which would take a value in brackets for a list.
    return command
        .add_option_function<std::string>(
            name, [&target](const std::string &value) { target.append(toQString(value)); },
            help + "; repeatable")
        ->trigger_on_parse();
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

void addQuery(CLI::App &command, std::vector<std::string> &parameters)
{
    command.add_option("--query", parameters, "A parameter for a plain HTTP server; repeatable")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
}

Result<Json> parseQuery(const std::vector<std::string> &parameters)
{
    Json query = Json::object();
    for (const std::string &parameter : parameters) {
        const std::size_t equals = parameter.find('=');
        if (equals == 0 || equals == std::string::npos)
            return fail(ErrorCode::Usage, "--query takes KEY=VALUE.");
        Json &value = query[parameter.substr(0, equals)];
        if (value.is_string())
            value = Json::array({value});
        (value.is_array() ? value.emplace_back() : value) = parameter.substr(equals + 1);
    }
    return query;
}

Result<Json> parseObject(std::string_view text, const QString &place, ErrorCode code)
{
    Result<Json> value = parseJson(text);
    if (value && value->is_object())
        return value;
    return fail(code, value ? "A JSON object is needed here." : value.error().message,
                R"(Write it like {"action": "DOWN"}, in single quotes for a shell.)", place);
}

void addShowRewards(CLI::App &command, Json &parameters)
{
    command.add_flag_callback(
        "--show-rewards", [&parameters] { parameters["show_rewards"] = true; },
        "Let the model see each reward");
}

} // namespace es::cli
