#include "commands.h"
#include "options.h"
#include "targetrun.h"

#include "core/base/disksync.h"
#include "core/base/platform.h"
#include "core/base/text.h"
#include "core/episode/kept.h"
#include "core/shapes/resetarguments.h"

#include <QDir>
#include <QPointer>
#include <QSocketNotifier>
#include <QTemporaryFile>

#include <CLI/CLI.hpp>

namespace es::cli {
namespace {

struct PlayFlags
{
    std::string target;
    std::optional<std::string> seed;
    std::string resetArguments = "{}";
    std::vector<std::string> actions;
    std::vector<std::string> query;
    std::optional<std::string> record;
    std::optional<std::string> keep;
    ConnectionFlags connection;
};

Result<Request> resetRequestOf(const PlayFlags &flags)
{
    const Result<Json> arguments = parseObject(flags.resetArguments, "--reset", ErrorCode::Usage);
    if (!arguments)
        return Failure(arguments.error());
    Request request{Request::Kind::Reset, *arguments};
    bool isSeedValid = !flags.seed;
    if (flags.seed)
        request.data["seed"] = toQString(*flags.seed).toULongLong(&isSeedValid);
    if (!isSeedValid)
        return fail(ErrorCode::Usage,
                    compose("--seed should be a whole number, 0 or more, not \"%1\".", *flags.seed));

    return parseQuery(flags.query).map([&](const Json &query) {
        request.query = query;
        return request;
    });
}

/// Before anything is played, so that no step is taken that cannot be kept.
Result<> checkRecordable(const QString &path)
{
    const QFileInfo file(path);
    if (path.isEmpty() || (file.exists() && !file.isFile()))
        return fail(ErrorCode::Usage, "--record needs the name of a file.", {}, path);
    QDir().mkpath(file.absolutePath());
    if (QTemporaryFile trial(file.absolutePath() + "/.envstudio"); !trial.open())
        return fail(ErrorCode::Io, compose("The episode cannot be saved there: %1.", trial.errorString()), {},
                    path);
    return {};
}

/// An earlier recording is never overwritten.
void makeWayFor(const QString &path)
{
    const QFileInfo file(path);
    if (file.size() == 0) {
        QFile::remove(path);
        return;
    }
    QString aside;
    for (int number = 1; aside.isEmpty() || QFileInfo::exists(aside); ++number)
        aside = compose("%1/%2.%3.%4", file.path(), file.completeBaseName(), number,
                        file.suffix().isEmpty() ? "jsonl" : file.suffix());
    if (QFile::rename(path, aside))
        printProgress(compose("The earlier %1 is now %2.", file.fileName(), QFileInfo(aside).fileName()));
}

/// One episode from the command line: actions come from the flags or from stdin, and replies go to stdout.
class Playthrough : public QObject
{
public:
    Result<> prepare(const PlayFlags &flags)
    {
        m_readsInput = flags.actions.empty();
        for (const std::string &text : flags.actions) {
            Result<Json> action =
                parseObject(text, compose("--action %1", m_actions.size() + 1), ErrorCode::Usage);
            if (!action)
                return Failure(action.error());
            m_actions.push_back(std::move(*action));
        }
        m_recordPath = toQString(flags.record.value_or(""));
        return resetRequestOf(flags)
            .map([this](const Request &reset) { m_reset = reset; })
            .and_then([&] {
                return m_run.prepare(toQString(flags.target), flags.connection,
                                     flags.keep ? RunPurpose::Scoring : RunPurpose::PlayingByHand);
            })
            .and_then([&] { return flags.record ? checkRecordable(m_recordPath) : Result<>(); })
            .and_then([&] { return flags.keep ? prepareToKeep(toQString(*flags.keep)) : Result<>(); });
    }

    int run()
    {
        m_input.setEnabled(false);
        connect(&m_input, &QSocketNotifier::activated, this, &Playthrough::readInput);
        return m_run.run(std::bind_front(&Playthrough::begin, this));
    }

private:
    Result<> prepareToKeep(const QString &name)
    {
        if (m_run.target().kind != Target::Kind::Project)
            return fail(ErrorCode::Usage, "--keep needs a project to keep the episode in.",
                        "Use --record FILE.");
        return pathToKeep(m_run.target().location, name).map([this](const QString &path) {
            m_keptPath = path;
        });
    }

    bool isRecorded() const { return !m_recordPath.isEmpty() || !m_keptPath.isEmpty(); }

    void begin(EnvClient &client, const EpisodeHeader &header)
    {
        warnOfWhatIsIgnored(header.description);
        m_client = &client;
        m_recorder = Recorder::create(client, m_run.secrets(), [this, header] {
            SharedEpisode episode = isRecorded() ? std::make_shared<Episode>(header) : nullptr;
            if (!m_recordPath.isEmpty()) {
                makeWayFor(m_recordPath);
                episode->saveWithNextTurn(m_recordPath);
            }
            return episode;
        });
        if (!isRecorded())
            m_recorder->skipStates();
        else if (header.description.takesSeed() && !hasMember(m_reset.data, "seed"))
            m_reset.data["seed"] = newSeed();
        const auto reset = [this] { m_recorder->play(m_reset, std::bind_front(&Playthrough::onTurn, this)); };
        if (!isRecorded())
            return reset();
        // The tools' schemas say which of their arguments are secret.
        client.listTools(header.description, [this, reset](const Result<Json> &tools) {
            m_run.secrets()->learnFields(tools.value_or(nullptr));
            reset();
        });
    }

    /// Servers ignore these, so a misspelt one would otherwise go unnoticed.
    void warnOfWhatIsIgnored(const Description &description) const
    {
        for (const QString &sentence : unknownResetArguments(description, m_reset.data))
            printProgress("warning: " + sentence);
        if (!m_reset.query.empty() && !description.isPlain())
            printProgress("warning: --query is for plain HTTP servers, and this one is played over its "
                          "WebSocket. Try --reset.");
    }

    void onTurn(Result<Turn> turn)
    {
        if (!turn) {
            turn.error().place = m_stepsSent == 0 ? QString("reset") : compose("step %1", m_stepsSent);
            return complain(turn.error(), m_stepsSent > 0 && turn.error().code == ErrorCode::Refused);
        }
        // What is printed is the server's own answer. Only the file has placeholders.
        printResult(jsonText(m_run.secrets()->reveal(*turn->result)));
        if (const SharedEpisode &episode = m_recorder->episode(); episode && episode->savingProblem())
            return complain(*episode->savingProblem(), false);
        if (m_stepsSent == 0 && isInteractive())
            printProgress("Type one JSON action a line. Ctrl+D ends.");
        advance();
    }

    void advance()
    {
        while (m_actions.empty() && m_unread.contains('\n')) {
            const qsizetype end = m_unread.indexOf('\n');
            const std::string line = m_unread.left(end).trimmed().toStdString();
            m_unread.remove(0, end + 1);
            ++m_linesRead;
            if (line.empty())
                continue;
            Result<Json> action = parseObject(line, compose("line %1", m_linesRead), ErrorCode::InvalidInput);
            if (!action)
                return complain(action.error(), true);
            m_actions.push_back(std::move(*action));
        }
        if (!m_actions.empty()) {
            ++m_stepsSent;
            m_recorder->play({Request::Kind::Step, m_actions.front(), m_reset.query},
                             std::bind_front(&Playthrough::onTurn, this));
            m_actions.pop_front();
        } else if (m_readsInput) {
            m_input.setEnabled(true);
        } else {
            const Result<> saved = finishSaving();
            m_run.finish(saved ? Success : report(saved.error()));
        }
    }

    Result<> finishSaving() const
    {
        Result<> kept = m_keptPath.isEmpty() ? Result<>() : keepEpisode(*m_recorder->episode(), m_keptPath);
        if (!kept || m_recordPath.isEmpty())
            return kept;
        m_recorder->episode()->sync();
        return awaitSync(m_recordPath);
    }

    void readInput()
    {
        m_input.setEnabled(false);
        if (!m_client)
            return;
        const QByteArray bytes = platform::readStandardInput();
        m_readsInput = !bytes.isEmpty();
        if (!m_decoder.isValid())
            m_decoder = decoderFor(bytes);
        m_unread += m_readsInput ? withPlainLineEnds(m_decoder(bytes)) : QString("\n");
        if (m_unread.size() > limits::requestBytes
            && !m_unread.left(limits::requestBytes + 1).contains('\n')) {
            const QString message =
                compose("An action is larger than the limit of %1.", byteLimit(limits::requestBytes));
            return complain({ErrorCode::InvalidInput, message}, false);
        }
        advance();
    }

    /// A person at a terminal may try again. A script must not go on as if the action had been taken.
    void complain(const Error &error, bool canGoOn)
    {
        const int code = report(error);
        if (canGoOn && isInteractive())
            advance();
        else
            m_run.finish(code);
    }

    bool isInteractive() const { return m_readsInput && platform::standardInputIsTerminal(); }

    TargetRun m_run;
    /// Null once the run has let it go.
    QPointer<EnvClient> m_client;
    std::shared_ptr<Recorder> m_recorder;
    QString m_recordPath;
    QString m_keptPath;
    Request m_reset;
    std::deque<Json> m_actions;
    int m_stepsSent = 0;

    QSocketNotifier m_input{0, QSocketNotifier::Read};
    bool m_readsInput = false;
    QStringDecoder m_decoder;
    QString m_unread;
    int m_linesRead = 0;
};

int play(const PlayFlags &flags)
{
    Playthrough playthrough;
    const Result<> prepared = playthrough.prepare(flags);
    return prepared ? playthrough.run() : report(prepared.error());
}

} // namespace

void declarePlay(CLI::App &command, Action &action)
{
    const auto flags = std::make_shared<PlayFlags>();
    command
        .add_option("TARGET", flags->target,
                    "A built-in, project, level file, plugin, URL, docker:IMAGE or hub:OWNER/NAME")
        ->required();
    command.add_option("--seed", flags->seed, "The episode's seed")->type_name("INT");
    command.add_option("--reset", flags->resetArguments, "Arguments for the reset")->type_name("JSON");
    command
        .add_option("--action", flags->actions,
                    "An action; repeatable. Without any, one a line is read from stdin")
        ->type_name("JSON")
        ->allow_extra_args(false);
    addQuery(command, flags->query);
    command.add_option("--record", flags->record, "Save the episode there as it is played")
        ->type_name("FILE");
    command.add_option("--keep", flags->keep, "Keep the episode in the project as a test")->type_name("NAME");
    flags->connection.declare(command);
    command.footer(R"(Example: envctl play number_guessing --seed 7 --action '{"guess": 50}')");
    command.callback([flags, &action] { action = [flags] { return play(*flags); }; });
}

} // namespace es::cli
