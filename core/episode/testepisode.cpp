#include "testepisode.h"

#include "library.h"

#include "core/base/text.h"
#include "core/base/waiting.h"

#include <QDir>

namespace es {
namespace {

/// Returns a sentence if a tool call that worked now fails. As a baseline, that replay would test nothing.
QString brokenCallIn(const Episode &stored, const Episode &replayed)
{
    for (int step = 1; step < std::min(stored.turnCount(), replayed.turnCount()); ++step) {
        const Turn before = stored.turnWithoutState(step);
        const Turn now = replayed.turnWithoutState(step);
        if (hasMember(member(now.observation(), "error"), "error_type")
            && member(before.observation(), "error").is_null())
            return compose(" It cannot be accepted, since the tool call of step %1 now fails. Play and save "
                           "the episode again.",
                           step);
    }
    return {};
}

/// Sentences on what matters more than the first difference, which may be harmless.
QString changedEnding(const Episode &stored, const Episode &replayed, const Divergence &first)
{
    const auto returnOf = [](const Episode &episode) { return episode.facts(episode.stepCount()).total; };
    QString sentences;
    if (replayed.stepCount() < stored.stepCount())
        sentences += compose(". It ends after %1 instead of %2", counted(replayed.stepCount(), "step"),
                             stored.stepCount());
    if (rewardText(returnOf(stored)) != rewardText(returnOf(replayed))
        && (first.step < stored.stepCount() || first.difference.path != "reward"))
        sentences += compose(". Its return was %1, and is now %2", rewardText(returnOf(stored)),
                             rewardText(returnOf(replayed)));
    return sentences.isEmpty() ? sentences : sentences + '.';
}

/// For a wrong episode that an audit found. Its actions may be refused, and it may end sooner than it did.
Task<TestResult> replayExploit(std::shared_ptr<Recorder> recorder, TestResult result, double limit)
{
    double total = 0;
    for (int index = 0; index < result.stored->turnCount(); ++index) {
        const Turn stored = result.stored->turnWithoutState(index);
        ES_AWAIT(const Result<Turn> turn, recorder->take(stored.request(), stored.note));
        if (!turn
            && (index == 0 || turn.error().code != ErrorCode::Refused
                || turn.error().origin == Error::Origin::Environment))
            co_return Failure(turn.error());
        total += turn && index > 0 ? turn->reward().value_or(0) : 0;
        if (turn && turn->done())
            break;
    }
    result.replayed = recorder->episode();
    if (total >= limit)
        result.outcome = fail(ErrorCode::Mismatch, compose("must score below %1, and scores %2.",
                                                           rewardText(limit), rewardText(total)));
    co_return result;
}

/// The errors of the result continue a sentence that begins with the test's name.
Task<TestResult> replayTestEpisode(EnvClient *client, EpisodeHeader header, std::shared_ptr<Secrets> secrets,
                                   TestEpisode test)
{
    SharedEpisode stored = test.episode;
    if (!stored) {
        ES_TRY_VALUE(stored, inBackground([path = test.path] { return Episode::open(path); }));
    }
    if (const std::optional<Episode::Flaw> &flaw = stored->flaw())
        co_return Failure(flaw->error);
    for (const QString &name : stored->secretNames()) {
        if (!secrets->has(name))
            co_return TestResult{
                .path = test.path,
                .outcome = fail(ErrorCode::InvalidInput,
                                compose("It needs the secret %1, which is not known in this run.", name)),
                .lacksSecret = true};
    }
    ES_TRY(checkReplayable(*stored));

    const auto recorder =
        Recorder::create(*client, secrets, [header] { return std::make_shared<Episode>(header); });
    const SharedJson last = stored->turnWithoutState(stored->stepCount()).result;
    if (const Json &limit = member(*last, returnLimitMember); limit.is_number())
        ES_RETURN(replayExploit(recorder, {.path = test.path, .stored = stored}, limit.get<double>()));
    std::optional<Divergence> first;
    const auto note = [&first](const Divergence &found) { first = found; };
    ES_AWAIT(Result<> outcome,
             replayEpisode(recorder, {stored, stored->stepCount(), test.ignored, false, note}));
    const SharedEpisode &now = recorder->episode();
    const bool playedThrough =
        now && !(first && first->difference.path == faultPath)
        && (now->stepCount() == stored->stepCount() || now->facts(now->stepCount()).done);
    const QString broken = first && now ? brokenCallIn(*stored, *now) : QString();
    if (first && outcome.error().code == ErrorCode::Mismatch)
        outcome.error().message =
            "now differs at " + first->summary()
            + (playedThrough && broken.isEmpty() ? changedEnding(*stored, *now, *first) : broken);
    co_return TestResult{test.path, outcome, stored, now, playedThrough && broken.isEmpty()};
}

} // namespace

QString testEpisodeFolder(const QString &projectFolder)
{
    return projectFolder + "/tests/episodes";
}

QStringList testEpisodePaths(const QString &projectFolder)
{
    QStringList paths;
    for (const QFileInfo &file :
         QDir(testEpisodeFolder(projectFolder)).entryInfoList({"*.jsonl"}, QDir::Files, QDir::Name))
        paths.append(file.filePath());
    return paths;
}

Result<QString> pathForTest(const QString &projectFolder, const QString &name)
{
    return EpisodeLibrary::pathFor(testEpisodeFolder(projectFolder), name);
}

Result<> saveTestEpisode(const Episode &episode, const QString &path)
{
    ES_RETURN_IF_FAILED(checkReplayable(episode));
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

std::vector<TestEpisode> testEpisodesOf(const QString &projectFolder, const IgnoreRules &ignored)
{
    std::vector<TestEpisode> tests;
    for (const QString &path : testEpisodePaths(projectFolder))
        tests.push_back({path, compose("Test episode “%1”", EpisodeLibrary::nameOf(path)), ignored});
    return tests;
}

Task<> replayTestEpisodes(EnvClient *client, EpisodeHeader header, std::shared_ptr<Secrets> secrets,
                          std::vector<TestEpisode> tests,
                          std::function<Result<>(const TestEpisode &, const TestResult &)> report)
{
    for (const TestEpisode &test : tests) {
        ES_AWAIT(const Result<TestResult> replayed, replayTestEpisode(client, header, secrets, test));
        TestResult result = replayed ? *replayed : TestResult{test.path, Failure(replayed.error())};
        if (!result.outcome) {
            Error &error = result.outcome.error();
            error.message = compose(error.code == ErrorCode::Mismatch ? "%1 %2" : "%1 cannot be played. %2",
                                    test.name, error.message);
        }
        ES_TRY(report(test, result));
    }
    co_return {};
}

} // namespace es
