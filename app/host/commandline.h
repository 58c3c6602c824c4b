#pragma once

#include "core/base/result.h"

#include <functional>
#include <optional>

namespace CLI {
class App;
class Validator;
} // namespace CLI

/// What envctl and envhost share: results on stdout, everything else on stderr, and the exit codes.
namespace es::cli {

enum ExitCode { Success = 0, FailedOperation = 1, BadUsage = 2, Interrupted = 130 };

/// Runs once the command line has been read, and returns the exit code.
using Action = std::function<int()>;

/// Gives an exit code if there is nothing more to do, as after --help or a mistake. The shells' completion
/// scripts call "PROGRAM __complete WORD...".
std::optional<int> readCommandLine(CLI::App &program, int argc, char **argv);

/// The whole of a program's main(). `declare` adds options and commands, which set the action.
int runProgram(int argc, char **argv, const char *name, const char *summary,
               void (*declare)(CLI::App &, Action &));

/// Unlike CLI::Range, it also refuses "nan".
CLI::Validator numberFrom(double least, double most);

/// Turns off the warnings of Qt that a user can do nothing about.
void silenceQt();

/// Sanitises text from environments and servers, which must not be able to control the terminal.
QString withoutControls(QString text);
/// If printOutput() or printResult() cannot write to standard output, the program ends with an error.
void printOutput(const QByteArray &bytes);
void printResult(const QString &line);
void printProgress(const QString &line);
/// Redirects the output of printProgress() and report(). The handlers may call printToErrors().
void redirectMessages(void (*progress)(const QString &), void (*failure)(const Error &));
void printToErrors(const QString &line);
/// Prints the error and its hint, and returns the exit code that goes with it.
int report(const Error &error);

} // namespace es::cli
