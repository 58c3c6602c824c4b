#include "flags.h"

#include <CLI/CLI.hpp>

namespace es {
namespace {

CLI::Option *declareFlag(CLI::App &command, const Field &field, const std::shared_ptr<FieldValues> &given)
{
    const std::string spellings = field.spellings.toStdString();
    const auto take = [given, name = field.name()](const std::string &value) {
        (*given)[name].append(toQString(value));
    };
    if (field.arity == Field::Arity::Switch)
        return command.add_flag_callback(spellings, [take] { take({}); }, field.help.toStdString());

    const bool repeats = field.arity == Field::Arity::Many;
    // Not as a vector, which would take a value in brackets for a list.
    CLI::Option *option = command.add_option_function<std::string>(
        spellings, take, field.help.toStdString() + (repeats ? "; repeatable" : ""));
    option->trigger_on_parse(repeats)->type_name(field.typeName.toStdString())->required(field.isRequired);
    if (field.showsDefault)
        option->default_str(field.write().value(0).toStdString());
    if (!field.variable.isEmpty())
        option->envname(field.variable.toStdString());
    const auto choices = mapped<std::vector<std::string>>(field.choices, &QString::toStdString);
    return choices.empty() ? option : option->check(CLI::IsMember(choices, CLI::ignore_case));
}

} // namespace

void declareFlags(CLI::App &command, const Fields &fields, const std::shared_ptr<FieldValues> &given)
{
    QMap<QString, CLI::Option *> options;
    for (const Field &field : fields) {
        if (field.rule)
            continue;
        CLI::Option *option = options[field.name()] =
            declareFlag(command, field, given)->group(field.group.toStdString());
        for (const QString &name : field.excluded)
            option->excludes(options.value(name));
        if (!field.needed.isEmpty())
            option->needs(options.value(field.needed));
    }
}

} // namespace es
