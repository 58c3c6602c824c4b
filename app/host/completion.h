#pragma once

#include <QStringList>

namespace CLI {
class App;
}

namespace es::cli {

/// A command's subcommands and long flags, without the hidden ones.
QStringList wordsOf(const CLI::App &command);

/// The completions for the last word of `typed`. If there are none, the shell offers files.
QStringList completionsFor(const CLI::App &program, QStringList typed);

} // namespace es::cli
