#include "commands.h"
#include "terminal.h"

#include "core/base/platform.h"
#include "core/operations/replay.h"

namespace es::cli {
namespace {

Result<> askForSecrets(const Episode &episode, const QString &target, Secrets &secrets)
{
    for (const QString &name : episode.secretNames()) {
        const QString variable = Secrets::variableFor(name);
        QByteArray value = qgetenv(variable.toUtf8());
        if (value.isEmpty() && platform::standardInputIsTerminal()) {
            printProgress(compose("Enter the secret %1, to be sent to %2:", name, target));
            value = platform::readTerminalLine(platform::Echo::Hidden);
        }
        if (value.isEmpty()) {
            return fail(
                ErrorCode::InvalidInput,
                compose("The episode needs the secret %1, which it holds only as a placeholder.", name),
                compose("Set %1, or run this at a terminal to be asked.", variable));
        }
        secrets.set(name, value.toStdString());
    }
    return {};
}

int replay(ReplayRequest &request)
{
    warnIfTorn(*request.episode);
    if (const Result<> known = askForSecrets(*request.episode, request.target.text(), request.secrets);
        !known)
        return report(known.error());
    askAboutSecrets(request);
    ReplayJob job(request);
    printLogOf(job.target());
    return exitCodeOf(awaitJob(job).map([&] {
        printResult(compose("The reset and %1 gave the same results on %2.",
                            counted(request.episode->stepCount(), "step"),
                            jsonText(request.target.text().toStdString())));
    }));
}

} // namespace

void declareReplay(CLI::App &command, Action &action)
{
    const auto request = newRequest<ReplayRequest>();
    declareVerb(command, action, fieldsOf(*request),
                "replay win.jsonl lava_maze --ignore observation.message",
                [request] { return replay(*request); });
}

} // namespace es::cli
