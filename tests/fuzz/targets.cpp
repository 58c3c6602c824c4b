#include "targets.h"

#include "tests/support/probe.h"

#include "app/host/builtins.h"
#include "core/apphost/messagekinds.h"
#include "core/base/credentials.h"
#include "core/base/files.h"
#include "core/base/quickjson.h"
#include "core/base/text.h"
#include "core/base/tokens.h"
#include "core/check/audit/answers.h"
#include "core/check/audit/solution.h"
#include "core/check/audit/wronganswers.h"
#include "core/client/envclient.h"
#include "core/client/plainapi.h"
#include "core/client/replyshape.h"
#include "core/contents/contentscan.h"
#include "core/contents/ignorefile.h"
#include "core/contents/spacecard.h"
#include "core/devtools/messagestream.h"
#include "core/devtools/textedits.h"
#include "core/edit/yamledit.h"
#include "core/episode/csvexport.h"
#include "core/episode/pythonexport.h"
#include "core/episode/runtimeplan.h"
#include "core/grid/levelsolver.h"
#include "core/hub/hubanswer.h"
#include "core/hub/hubclient.h"
#include "core/inspect/inspectlog.h"
#include "core/operations/field.h"
#include "core/policy/agentview.h"
#include "core/policy/modelwire.h"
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
#include "core/schema/sampler.h"
#include "core/server/frames.h"
#include "core/server/httprelay.h"
#include "core/server/messages.h"
#include "core/server/taskapi.h"
#include "core/shapes/changes.h"
#include "core/shapes/drawing.h"
#include "core/shapes/goal.h"
#include "core/shapes/mapscene.h"
#include "core/shapes/rewardparts.h"
#include "core/shapes/suggestions.h"
#include "core/shapes/transcript.h"
#include "core/shapes/views.h"
#include "core/shapes/winning.h"
#include "core/ship/hostedimage.h"
#include "core/studio/target/gitclone.h"
#include "core/tasks/selector.h"
#include "core/tasks/tasklisting.h"

#include <QTemporaryDir>

namespace es::fuzz {
namespace {

void require(bool holds, const char *promise)
{
    if (!holds)
        throw std::logic_error(promise);
}

QByteArray bytesOf(std::string_view input)
{
    return QByteArrayView(input).toByteArray();
}

QString textFileOf(std::string_view input)
{
    return decodeLossily(bytesOf(input));
}

/// Not through writeFile(), which waits for the disk.
QString storedAs(const char *name, std::string_view input)
{
    static const QTemporaryDir folder;
    QFile file(folder.filePath(name));
    require(file.open(QIODevice::WriteOnly) && file.write(bytesOf(input)) == std::ssize(input),
            "a file is stored");
    return file.fileName();
}

std::string unitsIn(std::string bytes, std::size_t pieceBytes)
{
    frames::Reader reader(1000);
    std::string heard;
    for (std::size_t start = 0; start < bytes.size(); start += pieceBytes) {
        std::span<char> piece = std::span(bytes).subspan(start, std::min(pieceBytes, bytes.size() - start));
        for (auto read = reader.read(piece); !read || *read; read = reader.read(piece)) {
            if (!read)
                return heard + read.error().reason.toStdString();
            heard.append(frames::head((*read)->opcode, (*read)->payload.size())).append((*read)->payload);
        }
    }
    return heard;
}

void readFrames(std::string_view input)
{
    const std::string whole = unitsIn(std::string(input), input.size());
    for (const std::size_t pieceBytes : {1, 7})
        require(unitsIn(std::string(input), pieceBytes) == whole,
                "frames read the same however they are cut");
}

void readJson(std::string_view input)
{
    // The spaces make it too long for the quick parser.
    const Result<Json> general = parseJson(std::string_view(std::string(input) + std::string(17'000, ' ')));
    if (const std::optional<Json> quick = parseSmallJson(input, limits::nesting))
        require(general && dumpJson(*general) == dumpJson(*quick), "both parsers give the same value");
    JsonWriter out;
    out.string(input);
    const Result<Json> written = parseJson(std::string_view(out.take()));
    require(written && (!QByteArrayView(input).isValidUtf8() || stringOf(*written) == input),
            "text reads back");
}

void answerMessages(std::string_view input)
{
    static const std::vector<SharedEnvironment> environments{
        Environment::load(envstudio::environmentTable<probe::Probe>()).value(),
        loadNative({Target::Kind::BuiltIn, "echo"}, builtIns()).value(),
        loadNative({Target::Kind::BuiltIn, "grid_world"}, builtIns()).value()};
    for (const SharedEnvironment &environment : environments) {
        Session session(environment);
        for (const QByteArray &line : bytesOf(input).split('\n')) {
            const std::string_view message(line.constData(), line.size());
            // The probe would wait for a file, or fill the memory, as it is asked to.
            const std::string plain = dumpJson(parseJson(message).value_or(nullptr));
            if (plain.find("wait") != std::string::npos || plain.find("inflate") != std::string::npos)
                continue;
            for (const Dialect dialect : {Dialect::OpenEnv, Dialect::JsonRpc}) {
                const MessageReply reply =
                    answerMessage(dialect, message, {*environment, nullptr, &session, "id"});
                require(!reply.closesSession || reply.text.empty(),
                        "no message ends a session by an exception");
                require(reply.text.empty() || parseJson(std::string_view(reply.text), 2 * limits::nesting),
                        "a reply is JSON");
            }
        }
    }
}

/// A list of a schema and values.
void useSchema(std::string_view input)
{
    Json parts = parseJson(input).value_or(nullptr);
    const Result<SchemaDocument> schema = parts.is_array() && !parts.empty()
                                              ? SchemaDocument::compile(parts[0])
                                              : SchemaDocument::compile(parts);
    if (!schema)
        return;
    for (Json &value : parts) {
        describeViolations(validate(schema->root(), value));
        validateLeniently(schema->root(), value);
    }
    envstudio::Random random(input.size());
    if (const std::optional<Json> drawn = sample(schema->root(), random))
        require(validate(schema->root(), *drawn).empty(), "a sample fits its schema");
}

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

/// The first line stands for each header.
void readHubReply(std::string_view input)
{
    const QByteArray bytes = bytesOf(input);
    const QByteArray header = bytes.left(bytes.indexOf('\n'));
    HubAnswer answer{{QUrl("http://127.0.0.1/api/spaces/a/b"), 0, bytes.mid(header.size())}};
    for (const char *name : {"link", "ratelimit", "retry-after", "x-error-code", "x-request-id"})
        answer.headers.insert(name, header);
    for (const int status : {400, 401, 403, 404, 409, 429, 500}) {
        answer.status = status;
        answer.failure("Reading", {});
    }
    std::ignore = std::pair(answer.requestedWait(), answer.nextPage());
    const Json body = parseJson(std::string_view(answer.body.toStdString())).value_or(nullptr);
    const SpaceInfo space = SpaceInfo::fromJson(body);
    std::ignore = std::tuple(space.image(), space.runtime.stageText(), space.runtime.obstacle(space.id),
                             HubUser::fromJson(body));
    for (const QString &path : HubClient::filesIn(body).keys())
        std::ignore = checkRepositoryPath(path);
}

void readInspectLog(std::string_view input)
{
    const Result<InspectLog> log = InspectLog::parse(input);
    if (log)
        std::ignore = std::tuple(log->outcome(), log->headline(), log->failedSamples(), log->warnings(),
                                 scoresOf({*log, *log}));
}

/// From an environment's server, or a model's.
void readServerReply(std::string_view input)
{
    const Json reply = parseReply(input).value_or(nullptr);
    serverError(reply);
    readReply(reply);
    isFrameworkApi(reply);
    if (const std::optional<Description> plain = describePlainApi(reply))
        std::ignore =
            std::pair(plain->takesSeed(), SchemaDocument::compile(member(plain->schemas, "action")));
    readOpenAiAnswer(reply);
    readAnthropicAnswer(reply);
}

/// From a language server or a debugger.
void readToolMessages(std::string_view input)
{
    QByteArray unread = bytesOf(input);
    while (const std::optional<Json> message = takeFramedMessage(unread).value_or(std::nullopt))
        std::ignore = withTextEdits("one\r\ntwo\n", member(*message, "result"));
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
        std::ignore = std::pair(readNumber("-n", line, {}, true), readObject("--reset", line));
        if (const Result<GymSource> source = GymSource::parse(line))
            std::ignore = std::pair(source->requirements(), source->topModule());
    }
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

/// A task with an `answer` and a `question`, and the `solution` that a manifest might give for it.
void varyAnswers(std::string_view input)
{
    const Json task = parseJson(input).value_or(nullptr);
    const Json &reference = member(task, "answer");
    std::ignore =
        std::tuple(answerKey(reference), isShortAnswer(reference), withoutComments(textOf(reference)));
    const AnswerMaterial material{reference, textOf(member(task, "question")), task};
    wrongAnswersFor(material);
    wrongProgramsFor(material);
    TaskFields fields;
    fields.add(task);
    std::ignore = SolutionTemplate::filled(textOf(member(task, "solution")), fields);
}

/// An object with the `tasks` and the `schemas` that an environment gives.
void readTaskListing(std::string_view input)
{
    const Json reply = parseJson(input).value_or(nullptr);
    const Description description{nullptr, member(reply, "schemas"), nullptr};
    std::ignore = tasksListedIn(taskChoicesOf(description));
    TaskRefs tasks = tasksListedIn(reply);
    if (tasks.empty())
        return;
    for (const TaskRef &task : tasks)
        std::ignore = std::pair(task.text(), task.pinnedId());
    for (const TaskSelector &selector : likelySelectors(description, tasks, false))
        std::ignore = selector.resetFor(tasks.front());
}

void answerTaskRequests(std::string_view input)
{
    static const SharedEnvironment mazes =
        Target::parse(storedAs("mazes.yaml", "mazes: {rows: 5, columns: 5, train: 3, test: 1}"), {})
            .and_then([](const Target &target) { return loadNative(target, builtIns()); })
            .value();
    for (const char *route : {"tasks", "num_tasks", "task", "task_range"}) {
        const HttpRequest request{.method = "POST",
                                  .path = QString("/grid_world/") + route,
                                  .query = {},
                                  .headers = {},
                                  .body = bytesOf(input)};
        require(answerTaskApi(*mazes, request).value().status < 500,
                "a request for tasks is answered or refused");
    }
    if (const Result<Json> arguments = parseJson(input); arguments && arguments->is_object())
        std::ignore = Session(mazes).reset(*arguments);
}

/// What passes between a client and a Python app: the first line is a message, and the rest its reply.
void relayMessages(std::string_view input)
{
    const std::string_view message = input.substr(0, input.find('\n'));
    for (const Dialect dialect : {Dialect::OpenEnv, Dialect::JsonRpc})
        std::ignore = MessageKind::of(dialect, message).summaryOf(input.substr(message.size()));
    relayedHead(bytesOf(input), "key", "127.0.0.1:1", 1);
}

/// A list of an action's schema and turns, each with its `action`, `result`, `state`, `note`, `rubric` and
/// `drawing`.
void showTurns(std::string_view input)
{
    const Json parts = parseJson(input).value_or(nullptr);
    if (itemsOf(parts).size() < 2)
        return;
    const SchemaDocument action = SchemaDocument::compileOrOpen(parts[0]);
    const auto episode = std::make_shared<Episode>();
    MapReader reader(episode, {}, {});
    Turn before;
    for (int index = 0; index + 1 < std::ssize(parts); ++index) {
        const Json &given = parts[index + 1];
        if (!member(given, "result").is_object())
            return;
        const Turn turn{.step = index,
                        .input = member(given, "action"),
                        .result = share(member(given, "result")),
                        .state = share(member(given, "state")),
                        .note = member(given, "note"),
                        .rubric = member(given, "rubric"),
                        .drawing = share(member(given, "drawing"))};
        episode->append(turn);
        episode->appendState(turn.state);
        std::ignore =
            std::tuple(viewCatalogue().viewsOf(turn, SchemaDocument().root(), {}),
                       reader.sceneAt(index, turn, {}).description(), changesCaption(before, turn),
                       transcriptDocument(*episode, index), rewardPartsOf(turn.rubric, *turn.result),
                       isWon(turn), ownActionsOf(turn, 10));
        for (const Schema::Property &property : action.root().properties) {
            const ActionField field{property.name, *property.schema, action.root().description};
            std::ignore = std::pair(field.choices(), field.idsIn(turn.observation()));
        }
        before = turn;
    }
    firstGoalOf(*episode);
}

} // namespace

const std::map<std::string, Exercise> &targets()
{
    static const std::map<std::string, Exercise> all{{"addresses", readAddresses},
                                                     {"answers", varyAnswers},
                                                     {"dockerfiles", readDockerfile},
                                                     {"episodes", readEpisode},
                                                     {"frames", readFrames},
                                                     {"hub", readHubReply},
                                                     {"ignores", matchIgnoreFile},
                                                     {"inspect", readInspectLog},
                                                     {"json", readJson},
                                                     {"levels", playLevel},
                                                     {"manifests", readManifest},
                                                     {"messages", answerMessages},
                                                     {"records", readRecords},
                                                     {"relays", relayMessages},
                                                     {"replies", readServerReply},
                                                     {"schemas", useSchema},
                                                     {"secrets", findSecrets},
                                                     {"sokoban", readSokoban},
                                                     {"taskapi", answerTaskRequests},
                                                     {"tasks", readTaskListing},
                                                     {"tools", readToolMessages},
                                                     {"turns", showTurns}};
    return all;
}

} // namespace es::fuzz
