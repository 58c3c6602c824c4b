#include "targets.h"

#include "tests/support/probe.h"

#include "app/host/builtins.h"
#include "core/apphost/messagekinds.h"
#include "core/base/quickjson.h"
#include "core/server/frames.h"
#include "core/server/httprelay.h"
#include "core/server/messages.h"
#include "core/server/taskapi.h"

namespace es::fuzz {
namespace {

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

} // namespace

Targets requestTargets()
{
    return {{"frames", readFrames},
            {"json", readJson},
            {"messages", answerMessages},
            {"relays", relayMessages},
            {"taskapi", answerTaskRequests}};
}

} // namespace es::fuzz
