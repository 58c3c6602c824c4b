#include "targets.h"

#include "app/host/builtins.h"
#include "core/base/credentials.h"
#include "core/base/tokens.h"
#include "core/check/audit/solution.h"
#include "core/contents/contentscan.h"
#include "core/contents/ignorefile.h"
#include "core/contents/spacecard.h"
#include "core/edit/yamledit.h"
#include "core/episode/csvexport.h"
#include "core/episode/pythonexport.h"
#include "core/episode/runtimeplan.h"
#include "core/grid/bestplay.h"
#include "core/inspect/inspectlog.h"
#include "core/operations/field.h"
#include "core/policy/agentview.h"
#include "core/project/dockerfile.h"
#include "core/project/gymsource.h"
#include "core/project/levelfile.h"
#include "core/project/levelset.h"
#include "core/project/openappfile.h"
#include "core/project/rewardrules.h"
#include "core/project/yamlfile.h"
#include "core/runner/packagesources.h"
#include "core/scaffold/datasetshapes.h"
#include "core/scaffold/recordfile.h"
#include "core/server/session.h"
#include "core/ship/hostedimage.h"
#include "core/studio/target/gitclone.h"

#include <QFileInfo>

namespace es::fuzz {
namespace {

void readManifest(std::string_view input)
{
    std::ignore = Project::open(QFileInfo(storedAs("openenv.yaml", input)).path());
    const QString text = textFileOf(input);
    std::ignore = parseOpenAppSettings(text, "openapp.yaml");
    std::ignore = withYamlValue(text, {"variables", "A"}, "b: c");
    std::ignore = withYamlValue(text, {"name"}, nullptr);
    if (const Result<YamlValue> manifest = YamlValue::parse(text, "openenv.yaml")) {
        std::vector<Error> mistakes;
        RewardRules::fromJson(RewardRules::read(*manifest, mistakes).toJson());
        std::ignore = SolutionTemplate::read((*manifest)["envstudio"]["solution"]);
    }
    if (const Result<SpaceCard> card = SpaceCard::parse("---\n" + text + "\n---\n", "README.md"))
        std::ignore = card->completed("title", 8000, "/web");
}

void playLevel(std::string_view input)
{
    const Result<grid::Level> level = parseLevel(textFileOf(input), "level.yaml");
    if (!level)
        return;
    reachOf(*level);
    // A larger one would be solved for seconds.
    if (level->tiles.size() <= 12 && level->maxSteps > 0 && level->maxSteps <= 200)
        losingBestPlayIn(*level, Strategy(*level));
    Session session(loadLevel(*level).value());
    require(session.reset({{"seed", 1}}).has_value(), "a level that reads can be reset");
    for (const char *move : {"RIGHT", "DOWN", "DOWN", "LEFT", "UP"})
        std::ignore = session.step({{"action", move}});
    require(session.state().has_value(), "a level has a state");
}

void readEpisode(std::string_view input)
{
    const Result<SharedEpisode> episode = Episode::open(storedAs("episode.jsonl", input));
    if (!episode)
        return;
    for (int index = 0; index < (*episode)->turnCount(); ++index)
        std::ignore = (*episode)->turn(index).request();
    writeCsv(**episode, [](const QByteArray &) {});
    std::ignore = pythonScript(**episode);
    std::ignore = runtimePlanOf(**episode);
}

void matchIgnoreFile(std::string_view input)
{
    const QString text = textFileOf(input);
    for (const auto syntax :
         {IgnoreFile::Syntax::Git, IgnoreFile::Syntax::Docker, IgnoreFile::Syntax::Exclude}) {
        const IgnoreFile file(text, syntax);
        for (const QString &path : {QString("a/b/c.py"), QString(".env"), QString(60, 'a'), text.right(40)})
            std::ignore = file.ignores(path, path.size() % 2 == 0);
    }
    matchesGlob("a/b/c.py", text);
}

void readDockerfile(std::string_view input)
{
    const QString text = textFileOf(input);
    const ImageFacts facts = ImageFacts::read(text);
    portInCommand(withValues(facts.command, facts.variables));
    withBaseImages(text, "base", "builder");
    withVariable(text, "NAME", "value");
    std::ignore = HostedImage{{}, 8000, "1"}.applyTo(text);
}

void readInspectLog(std::string_view input)
{
    const Result<InspectLog> log = InspectLog::parse(input);
    if (log)
        std::ignore = std::tuple(log->outcome(), log->headline(), log->failedSamples(), log->warnings(),
                                 scoresOf({*log, *log}));
}

void readRecords(std::string_view input)
{
    for (const char *path : {"tasks.csv", "tasks.jsonl"}) {
        Result<std::vector<FileRecord>> records = parseRecords(textFileOf(input), path);
        if (records && normaliseFields(*records))
            std::ignore = completeQuestions(*records, "question", "answer");
    }
}

void readSokoban(std::string_view input)
{
    static const WrittenLevel rules = readLevelRules(YamlValue::parse("version: 1", "rules").value()).value();
    const auto entries = parseSokoban(textFileOf(input), "levels.xsb", rules);
    if (!entries)
        return;
    for (const grid::LevelSet::Entry &entry : *entries)
        require(!entry.level.starts.empty() && entry.level.contains(entry.level.starts.front()),
                "a level that reads has a start");
}

void readAddresses(std::string_view input)
{
    for (const QString &line : textFileOf(input).split('\n')) {
        std::ignore = GitAddress::parse(line);
        std::ignore =
            PackageSources{.urls = {{"a", line}, {"b", ""}}, .ofPoetry = {}}.appliedTo({line, "a"}, true);
        if (const Result<GymSource> source = GymSource::parse(line))
            std::ignore = std::pair(source->requirements(), source->topModule());
    }
}

void readFlags(std::string_view input)
{
    for (const QString &line : textFileOf(input).split('\n'))
        std::ignore = std::pair(readNumber("-n", line, {}, true), readObject("--reset", line));
}

void findSecrets(std::string_view input)
{
    const QString text = textFileOf(input);
    for (const TokenEdges edges : {TokenEdges::OfWords, TokenEdges::Unmarked})
        forEachToken(text, edges, [](qsizetype, const QString &) {});
    isCredential("SETTING", text);
    distinctiveValuesOf({{"DATABASE_URL", text}});
    const KnownSecrets known{{"a known secret", "correct horse battery"}};
    ContentScan scan(known);
    if (scan.add(bytesOf(input.substr(0, input.size() / 2))))
        scan.add(bytesOf(input.substr(input.size() / 2)));
    QString masked = text;
    maskSecretFields(masked, {"answer", "task.solution"});
}

} // namespace

Targets fileTargets()
{
    return {{"addresses", readAddresses}, {"dockerfiles", readDockerfile}, {"episodes", readEpisode},
            {"flags", readFlags},         {"ignores", matchIgnoreFile},    {"inspect", readInspectLog},
            {"levels", playLevel},        {"manifests", readManifest},     {"records", readRecords},
            {"secrets", findSecrets},     {"sokoban", readSokoban}};
}

} // namespace es::fuzz
