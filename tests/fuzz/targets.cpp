#include "targets.h"

#include "tests/support/probe.h"

#include "app/host/builtins.h"
#include "core/base/files.h"
#include "core/base/quickjson.h"
#include "core/base/text.h"
#include "core/client/envclient.h"
#include "core/client/plainapi.h"
#include "core/client/replyshape.h"
#include "core/contents/ignorefile.h"
#include "core/contents/spacecard.h"
#include "core/devtools/messagestream.h"
#include "core/devtools/textedits.h"
#include "core/edit/yamledit.h"
#include "core/episode/csvexport.h"
#include "core/episode/pythonexport.h"
#include "core/grid/levelsolver.h"
#include "core/hub/hubanswer.h"
#include "core/hub/hubclient.h"
#include "core/inspect/inspectlog.h"
#include "core/policy/modelwire.h"
#include "core/project/dockerfile.h"
#include "core/project/levelfile.h"
#include "core/project/openappfile.h"
#include "core/scaffold/recordfile.h"
#include "core/schema/sampler.h"
#include "core/server/frames.h"
#include "core/server/messages.h"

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
    for (const char *path : {"tasks.csv", "tasks.jsonl"})
        std::ignore = parseRecords(decodeLossily(bytesOf(input)), path);
}

} // namespace

const std::map<std::string, Exercise> &targets()
{
    static const std::map<std::string, Exercise> all{{"dockerfiles", readDockerfile},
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
                                                     {"replies", readServerReply},
                                                     {"schemas", useSchema},
                                                     {"tools", readToolMessages}};
    return all;
}

} // namespace es::fuzz
