#include "terminal.h"

#include "core/base/platform.h"
#include "core/operations/flags.h"

#include <QCoreApplication>

#include <CLI/CLI.hpp>

namespace es::cli {
namespace {

/// Nothing if the answer is neither yes nor no.
std::optional<bool> askYesOrNo(const QString &question)
{
    printProgress(question + " [y/n]");
    const QByteArray answer = platform::readTerminalLine(platform::Echo::Shown).trimmed().toLower();
    if (answer == "y" || answer == "yes")
        return true;
    return answer == "n" || answer == "no" ? std::optional(false) : std::nullopt;
}

} // namespace

void declareVerb(CLI::App &command, Action &action, const Fields &fields, const std::string &example,
                 Action run)
{
    const auto given = std::make_shared<FieldValues>();
    declareFlags(command, fields, given);
    command.footer("Example: envctl " + example);
    command.callback([fields, given, run = std::move(run), &action] {
        action = [&] {
            const Result<> read = readFields(fields, *given);
            return read ? run() : report(read.error());
        };
    });
}

Result<> awaitJob(Job &job)
{
    const QObject context;
    if (platform::standardInputIsTerminal())
        job.allowQuestions();
    const auto answer = [&job] {
        if (!job.question().isEmpty())
            job.answer(askYesOrNo(job.question() + " Go on?") == true);
    };
    QObject::connect(&job, &Job::progressed, &context, answer, Qt::QueuedConnection);
    QObject::connect(&job, &Job::ended, &context, [] { QCoreApplication::exit(); });
    platform::onStopSignal(&job, [&job](platform::StopSignal) { job.cancel(); });
    job.start();
    QCoreApplication::exec();
    return job.outcome();
}

void askAboutSecrets(TargetSpec &spec)
{
    if (!platform::standardInputIsTerminal())
        return;
    for (const SecretNeed &need : undecidedSecrets(spec.target, spec.options)) {
        if (!need.isSet)
            continue;
        const std::optional<bool> passes =
            askYesOrNo(needSentences({need}) + " Pass it to the project? Your answer is remembered.");
        if (!passes)
            return;
        spec.options.secretAnswers.insert(need.name, *passes);
    }
}

void printLogOf(const RunningTarget &target)
{
    QObject::connect(&target, &RunningTarget::logged, printProgress);
    QObject::connect(&target, &RunningTarget::problemFound, [](const Problem &problem) {
        if (problem.isWarning)
            printProgress("warning: " + problem.error.summary());
    });
}

void warnIfTorn(const Episode &episode)
{
    if (episode.flaw())
        printProgress("warning: " + episode.flaw()->error.summary());
}

} // namespace es::cli
