#include "completion.h"

#include "builtins.h"

#include "core/base/text.h"

#include <CLI/CLI.hpp>

namespace es::cli {
namespace {

/// CLI11 gives them away only in the help's "TEXT:{one,two}".
QStringList choicesOf(const CLI::Option &option)
{
    return toQString(option.get_type_name())
        .section('{', 1)
        .section('}', 0, 0)
        .split(',', Qt::SkipEmptyParts);
}

QStringList argumentsOf(const CLI::App &command)
{
    QStringList words;
    for (const CLI::Option *option : command.get_options(&CLI::Option::get_positional))
        words += option->get_name().starts_with("TARGET") ? namesOf(builtIns()) : choicesOf(*option);
    return words;
}

} // namespace

QStringList wordsOf(const CLI::App &command)
{
    QStringList words;
    for (const CLI::App *inner : command.get_subcommands({}))
        words.append(toQString(inner->get_name()));
    for (const CLI::Option *option : command.get_options()) {
        for (const std::string &name :
             option->get_group().empty() ? std::vector<std::string>() : option->get_lnames())
            words.append("--" + toQString(name));
    }
    return words;
}

QStringList completionsFor(const CLI::App &program, QStringList typed)
{
    const QString start = typed.isEmpty() ? QString() : typed.takeLast();
    const CLI::App *command = &program;
    const CLI::Option *awaitingValue = nullptr;
    for (const QString &word : std::as_const(typed)) {
        if (std::exchange(awaitingValue, nullptr))
            continue;
        const CLI::Option *flag =
            word.startsWith('-') ? command->get_option_no_throw(word.toStdString()) : nullptr;
        if (flag && flag->get_items_expected_max() > 0)
            awaitingValue = flag;
        for (const CLI::App *inner : command->get_subcommands({}))
            command = inner->get_name() == word.toStdString() ? inner : command;
    }
    QStringList words = awaitingValue ? choicesOf(*awaitingValue) : wordsOf(*command) + argumentsOf(*command);
    words.removeIf([&](const QString &word) {
        return !word.startsWith(start) || word.startsWith('-') != start.startsWith('-');
    });
    return words;
}

} // namespace es::cli
