#include "commands.h"
#include "episodeflags.h"
#include "targetrun.h"

#include "core/base/platform.h"
#include "core/base/text.h"
#include "core/episode/replay.h"

#include <CLI/CLI.hpp>

namespace es::cli {
namespace {

struct ReplayFlags
{
    std::string file;
    std::optional<std::string> target;
    IgnoreFlags ignore;
    ConnectionFlags connection;
};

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

int replay(const ReplayFlags &flags)
{
    const Result<SharedEpisode> opened = openEpisodeFile(flags.file);
    if (!opened)
        return report(opened.error());
    const SharedEpisode &episode = *opened;
    const QString target = flags.target ? toQString(*flags.target) : episode->header().target;
    TargetRun run;
    const Result<> prepared =
        checkReplayable(*episode)
            .and_then([&] {
                return run.prepare(target, flags.connection, RunPurpose::Scoring,
                                   flags.target ? TargetRun::NamedBy::User : TargetRun::NamedBy::File);
            })
            .and_then([&] { return askForSecrets(*episode, target, *run.secrets()); });
    if (!prepared)
        return report(prepared.error());

    return run.run([&](EnvClient &client, const EpisodeHeader & /*header*/) {
        replayEpisode(Recorder::create(client, run.secrets()),
                      {episode, episode->stepCount(), flags.ignore.rules()}, [&](Result<> outcome) {
                          if (outcome)
                              printResult(compose("The reset and %1 gave the same results on %2.",
                                                  counted(episode->stepCount(), "step"),
                                                  jsonText(target.toStdString())));
                          else if (outcome.error().code == ErrorCode::Mismatch)
                              outcome.error().hint =
                                  "If that value may differ, leave it out with --ignore PATH.";
                          run.finish(outcome ? Success : report(outcome.error()));
                      });
    });
}

} // namespace

void declareReplay(CLI::App &command, Action &action)
{
    const auto flags = std::make_shared<ReplayFlags>();
    command.add_option("FILE", flags->file, "An episode")->required();
    command.add_option("TARGET", flags->target, "Where to play it; by default, where it was played");
    flags->ignore.declare(command);
    flags->connection.declare(command);
    command.footer("Example: envctl replay win.jsonl lava_maze --ignore observation.message");
    command.callback([flags, &action] { action = [flags] { return replay(*flags); }; });
}

} // namespace es::cli
