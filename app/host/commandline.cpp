#include "commandline.h"

#include "completion.h"

#include "core/base/text.h"
#include "core/server/serialsession.h"

#include <QCoreApplication>
#include <QLoggingCategory>
#include <QRegularExpression>

#include <CLI/CLI.hpp>

#include <cerrno>
#include <cstdio>
#include <sstream>

namespace es::cli {
namespace {

void (*progressSink)(const QString &) = nullptr;
void (*failureSink)(const Error &) = nullptr;

/// The errno of the first result that could not be printed.
int outputError = 0;

bool printBytes(std::FILE *stream, const QByteArray &bytes)
{
    return std::cmp_equal(std::fwrite(bytes.constData(), 1, bytes.size(), stream), bytes.size())
           && std::fflush(stream) == 0;
}

/// A reader that has closed its pipe, as `head` does, has all that it wanted.
int exitCodeAfterOutput(int code)
{
    if (outputError == 0 || outputError == EPIPE)
        return code;
    report({ErrorCode::Io, compose("The output cannot be written: %1.", qt_error_string(outputError))});
    return code == Success ? FailedOperation : code;
}

/// Null if every word was understood.
const CLI::App *commandWithStrayWords(const CLI::App &command)
{
    if (!command.remaining().empty())
        return &command;
    return command.get_subcommands().empty() ? nullptr
                                             : commandWithStrayWords(*command.get_subcommands().front());
}

std::string explainMistake(const CLI::App *program, const CLI::Error &error)
{
    const CLI::App *command = commandWithStrayWords(*program);
    const QString meant =
        command ? closestWord(toQString(command->remaining().front()).section('=', 0, 0), wordsOf(*command))
                : QString();
    const std::string message = withoutControls(error.what()).toStdString();
    return meant.isEmpty() ? message + "\nRun with --help for more information.\n"
                           : message + "\nDid you mean " + meant.toStdString() + "?\n";
}

} // namespace

std::optional<int> readCommandLine(CLI::App &program, int argc, char **argv)
{
    program.set_version_flag("--version", program.get_name() + " " ENVSTUDIO_VERSION);
    program.failure_message(explainMistake);
    if (const QStringList words(argv, argv + argc); words.value(1) == "__complete") {
        std::ranges::for_each(completionsFor(program, words.mid(2)), printResult);
        return Success;
    }
    try {
        program.parse(argc, argv);
    } catch (const CLI::ParseError &error) {
        std::ostringstream help;
        const int code = program.exit(error, help) == 0 ? Success : BadUsage;
        printOutput(QByteArray::fromStdString(help.str()));
        return exitCodeAfterOutput(code);
    }
    return std::nullopt;
}

int runProgram(int argc, char **argv, const char *name, const char *summary,
               void (*declare)(CLI::App &, Action &))
{
    CLI::App command(summary, name);
    Action action;
    declare(command, action);
    if (const std::optional<int> code = readCommandLine(command, argc, argv))
        return *code;

    silenceQt();
    const QCoreApplication application(argc, argv);
    const int code = exitCodeAfterOutput(action());
    // The last lines of a server's log.
    QCoreApplication::sendPostedEvents(qApp, QEvent::MetaCall);
    // An environment that is stuck in a step must not keep the program from ending.
    if (!SerialSession::waitForWorkers(std::chrono::milliseconds(500)))
        std::_Exit(code);
    return code;
}

CLI::Validator numberFrom(double least, double most)
{
    const auto complaint = [least, most](const std::string &text) {
        bool isNumber = false;
        const double number = toQString(text).toDouble(&isNumber);
        return isNumber && number >= least && number <= most
                   ? std::string()
                   : compose("A number from %1 to %2 is needed here.", least, static_cast<qint64>(most))
                         .toStdString();
    };
    return {complaint, ""};
}

void silenceQt()
{
    // Qt warns about every WebSocket that it does not upgrade itself. And it looks for a TLS plugin, which an
    // image neither has nor needs.
    QLoggingCategory::setFilterRules("qt.httpserver*=false\nqt.network.ssl=false");
}

void printOutput(const QByteArray &bytes)
{
    if (!printBytes(stdout, bytes) && outputError == 0)
        outputError = errno;
}

void printResult(const QString &line)
{
    printOutput(line.toUtf8() + '\n');
}

QString withoutControls(QString text)
{
    static const QRegularExpression controls(R"([\x00-\x08\x0b-\x1f\x7f-\x9f])");
    return text.replace(controls, "�");
}

void printProgress(const QString &line)
{
    if (progressSink)
        progressSink(line);
    else
        printToErrors(withoutControls(line));
}

void redirectMessages(void (*progress)(const QString &), void (*failure)(const Error &))
{
    progressSink = progress;
    failureSink = failure;
}

void printToErrors(const QString &line)
{
    printBytes(stderr, line.toUtf8() + '\n');
}

int report(const Error &error)
{
    if (error.code == ErrorCode::Cancelled) {
        printProgress((error.message + ' ' + error.hint).trimmed());
        return Interrupted;
    }
    if (failureSink)
        failureSink(error);
    else
        printProgress("error: " + error.summary() + (error.hint.isEmpty() ? "" : "\nhint: " + error.hint));
    return error.code == ErrorCode::Usage ? BadUsage : FailedOperation;
}

} // namespace es::cli
