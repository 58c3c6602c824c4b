#include "kept.h"

#include "library.h"

#include "core/base/files.h"
#include "core/base/text.h"

#include <QDir>

namespace es {
namespace {

/// A sentence if a call that worked now fails. To accept that would leave a test of nothing.
QString brokenCallIn(const Episode &kept, const Episode &replayed)
{
    for (int step = 1; step < std::min(kept.turnCount(), replayed.turnCount()); ++step) {
        const Turn before = kept.turnWithoutState(step);
        const Turn now = replayed.turnWithoutState(step);
        const Json &type = valueAt(now.observation(), "/error/error_type");
        if ((type == "tool_not_found" || type == "invalid_args")
            && member(before.observation(), "error").is_null())
            return compose(" It cannot be accepted, since step %1 now gives %2. Play it anew.", step,
                           textOf(type));
    }
    return {};
}

struct KeptRun : std::enable_shared_from_this<KeptRun>
{
    void checkNext()
    {
        if (paths.isEmpty())
            return done();
        const QString path = paths.takeFirst();
        compute(
            client, true, [path] { return Episode::open(path); },
            [self = shared_from_this(), path](const Result<SharedEpisode> &opened) {
                self->replay(path, opened);
            });
    }

    void replay(const QString &path, const Result<SharedEpisode> &opened)
    {
        if (!opened)
            return finish({path, Failure(opened.error())});
        const SharedEpisode &kept = *opened;
        if (const std::optional<Episode::Flaw> &flaw = kept->flaw())
            return finish({path, Failure(flaw->error)});
        if (const Result<> known = requireSecretsOf(*kept); !known)
            return finish({.path = path, .outcome = known, .lacksSecret = true});
        if (const Result<> replayable = checkReplayable(*kept); !replayable)
            return finish({path, replayable});
        const auto recorder = Recorder::create(
            *client, secrets, [header = header] { return std::make_shared<Episode>(header); });
        const auto first = std::make_shared<std::optional<Deviation>>();
        replayEpisode(
            recorder,
            {kept, kept->stepCount(), ignored, false, [first](const Deviation &found) { *first = found; }},
            [self = shared_from_this(), recorder, path, kept, first](Result<> outcome) {
                const SharedEpisode &now = recorder->episode();
                const bool playedThrough =
                    now && !(*first && (*first)->difference.path == faultPath)
                    && (now->stepCount() == kept->stepCount() || now->facts(now->stepCount()).done);
                const QString broken = *first && now ? brokenCallIn(*kept, *now) : QString();
                if (*first && outcome.error().code == ErrorCode::Mismatch)
                    outcome.error().message = "now differs at " + (*first)->summary() + broken;
                self->finish({path, outcome, kept, now, playedThrough && broken.isEmpty()});
            });
    }

    Result<> requireSecretsOf(const Episode &kept) const
    {
        for (const QString &name : kept.secretNames()) {
            if (!secrets->has(name))
                return fail(ErrorCode::InvalidInput,
                            compose("It needs the secret %1, which is not known in this run.", name));
        }
        return {};
    }

    void finish(KeptResult result)
    {
        if (!result.outcome) {
            Error &error = result.outcome.error();
            const bool differs = error.code == ErrorCode::Mismatch;
            error.message =
                compose(differs ? "Kept episode “%1” %2" : "Kept episode “%1” cannot be played. %2",
                        EpisodeLibrary::nameOf(result.path), error.message);
        }
        checked(result);
        checkNext();
    }

    EnvClient *client = nullptr;
    EpisodeHeader header;
    std::shared_ptr<Secrets> secrets;
    QStringList paths;
    IgnoreRules ignored;
    std::function<void(const KeptResult &)> checked;
    std::function<void()> done;
};

} // namespace

QString keptFolder(const QString &projectFolder)
{
    return projectFolder + "/tests/episodes";
}

QStringList keptEpisodes(const QString &projectFolder)
{
    QStringList paths;
    for (const QFileInfo &file :
         QDir(keptFolder(projectFolder)).entryInfoList({"*.jsonl"}, QDir::Files, QDir::Name))
        paths.append(file.filePath());
    return paths;
}

Result<QString> pathToKeep(const QString &projectFolder, const QString &name)
{
    return EpisodeLibrary::pathFor(keptFolder(projectFolder), name);
}

Result<> keepEpisode(const Episode &episode, const QString &path)
{
    if (Result<> replayable = checkReplayable(episode); !replayable)
        return replayable;
    EpisodeHeader header = episode.header();
    header.target = "../..";
    if (header.description.metadata.is_object())
        header.description.metadata.erase("readme_content");
    Episode copy(header);
    for (int index = 0; index < episode.turnCount(); ++index) {
        Turn turn = episode.turn(index);
        if (!turn.exists())
            return fail(ErrorCode::InvalidInput, "The episode's file has changed since it was opened.");
        turn.milliseconds = 0.0;
        copy.append(turn);
        copy.appendState(turn.state);
    }
    return copy.writeCopy(path);
}

void checkKeptEpisodes(EnvClient &client, const EpisodeHeader &header, std::shared_ptr<Secrets> secrets,
                       QStringList paths, IgnoreRules ignored,
                       std::function<void(const KeptResult &)> checked, std::function<void()> done)
{
    const auto run = std::make_shared<KeptRun>();
    run->client = &client;
    run->header = header;
    run->secrets = std::move(secrets);
    run->paths = std::move(paths);
    run->ignored = std::move(ignored);
    run->checked = std::move(checked);
    run->done = std::move(done);
    run->checkNext();
}

} // namespace es
