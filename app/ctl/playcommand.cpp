#include "commands.h"
#include "terminal.h"

#include "core/base/disksync.h"
#include "core/base/platform.h"
#include "core/base/waiting.h"
#include "core/episode/testepisode.h"
#include "core/operations/targetfields.h"
#include "core/shapes/resetarguments.h"
#include "core/tasks/tasklisting.h"
#include "core/tasks/taskset.h"

#include <QDir>
#include <QSocketNotifier>
#include <QTemporaryFile>

#include <deque>

namespace es::cli {
namespace {

struct PlayRequest : TargetSpec
{
    Request reset{Request::Kind::Reset};
    TaskFilter tasks;
    /// Without any, they are read from standard input.
    std::deque<Json> actions;
    QString recordPath;
    /// Where it is saved as a test episode.
    QString testPath;
};

/// Runs before anything is played, so that no step is taken that cannot be kept.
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
class PlayJob : public Job
{
public:
    explicit PlayJob(PlayRequest request) : m_request(std::move(request)) { printLogOf(m_target); }

private:
    bool isRecorded() const { return !m_request.recordPath.isEmpty() || !m_request.testPath.isEmpty(); }
    /// A person at a terminal may try again. A script must not go on as if the action had been taken.
    bool isInteractive() const { return m_readsInput && platform::standardInputIsTerminal(); }

    Task<> run() override
    {
        return m_target.use(m_request.testPath.isEmpty() ? RunPurpose::PlayingByHand : RunPurpose::Scoring,
                            stopToken(),
                            [this](const std::stop_token &stop) { return untilStopped(stop, play()); });
    }

    Task<> play()
    {
        const Owned<EnvClient> client = m_target.createClient(nullptr);
        ES_TRY_VALUE(const EpisodeHeader header, m_target.openSession(client.get()));
        warnOfWhatIsIgnored(header.description);
        Json note;
        if (!m_request.tasks.isEmpty()) {
            TaskSet set(m_target.endpoint(), header.description, manifestTasksOf(m_request.target));
            ES_TRY_VALUE(const TaskRef task,
                         set.chooseFirst(m_request.tasks, client.get(), &m_request.reset));
            note["task"] = task.label();
        }
        m_recorder = Recorder::create(*client, m_target.secrets(),
                                      std::bind_front(&PlayJob::newEpisode, this, header));
        if (isRecorded()) {
            if (header.description.takesSeed() && !hasMember(m_request.reset.data, "seed"))
                m_request.reset.data["seed"] = newSeed();
            // The tools' schemas say which of their arguments are secret.
            ES_AWAIT(const Result<Json> tools, awaitCallback<Json>(std::bind_front(
                                                   &EnvClient::listTools, client.get(), header.description)));
            m_target.secrets()->learnFields(tools.value_or(nullptr));
        } else {
            m_recorder->skipStates();
        }
        ES_TRY(takeTurn(m_request.reset, "reset", note));
        if (isInteractive())
            printProgress("Type one JSON action a line. Ctrl+D ends.");
        for (int step = 1;; ++step) {
            ES_TRY_VALUE(const Json action, nextAction());
            if (action.is_null())
                co_return finishSaving();
            ES_AWAIT(const Result<> taken, takeTurn({Request::Kind::Step, action, m_request.reset.query},
                                                    compose("step %1", step)));
            if (!taken && !(taken.error().code == ErrorCode::Refused && isInteractive()))
                co_return taken;
            exitCodeOf(taken);
        }
    }

    SharedEpisode newEpisode(const EpisodeHeader &header) const
    {
        SharedEpisode episode = isRecorded() ? std::make_shared<Episode>(header) : nullptr;
        if (!m_request.recordPath.isEmpty()) {
            makeWayFor(m_request.recordPath);
            episode->saveWithNextTurn(m_request.recordPath);
        }
        return episode;
    }

    /// Servers ignore unknown arguments, so a misspelt one would otherwise go unnoticed.
    void warnOfWhatIsIgnored(const Description &description) const
    {
        for (const QString &sentence : unknownResetArguments(description, m_request.reset.data))
            printProgress("warning: " + sentence);
        if (!m_request.reset.query.empty() && !description.isPlain())
            printProgress("warning: --query is for plain HTTP servers, and this one is played over its "
                          "WebSocket. Try --reset.");
    }

    Task<> takeTurn(Request request, QString place, Json note = {})
    {
        ES_AWAIT(Result<Turn> turn, m_recorder->take(request, note));
        if (!turn) {
            turn.error().place = place;
            co_return Failure(turn.error());
        }
        // What is printed is the server's own answer. Only the file has placeholders.
        printResult(jsonText(m_target.secrets()->reveal(*turn->result)));
        const SharedEpisode &episode = m_recorder->episode();
        co_return episode && episode->savingProblem() ? Failure(*episode->savingProblem()) : Result<>();
    }

    /// Null after the last one.
    Task<Json> nextAction()
    {
        while (m_request.actions.empty() && (m_readsInput || m_unread.contains('\n'))) {
            const qsizetype end = m_unread.indexOf('\n');
            if (end < 0) {
                ES_TRY(readInput());
                continue;
            }
            const QString line = m_unread.left(end).trimmed();
            m_unread.remove(0, end + 1);
            ++m_linesRead;
            if (line.isEmpty())
                continue;
            Result<Json> action = readObject(compose("line %1", m_linesRead), line);
            if (!action)
                action.error().code = ErrorCode::InvalidInput;
            if (action || !isInteractive())
                co_return action;
            report(action.error());
        }
        if (m_request.actions.empty())
            co_return Json();
        const Json action = m_request.actions.front();
        m_request.actions.pop_front();
        co_return action;
    }

    Task<> readInput()
    {
        QSocketNotifier input(0, QSocketNotifier::Read);
        Pending<> readable;
        connect(&input, &QSocketNotifier::activated, &readable, [&] {
            input.setEnabled(false);
            readable.set({});
        });
        [[maybe_unused]] const Result<> woken = co_await readable;
        const QByteArray bytes = platform::readStandardInput();
        m_readsInput = !bytes.isEmpty();
        if (!m_decoder.isValid())
            m_decoder = decoderFor(bytes);
        m_unread += m_readsInput ? withPlainLineEnds(m_decoder(bytes)) : QString("\n");
        if (m_unread.size() > limits::requestBytes && !m_unread.left(limits::requestBytes + 1).contains('\n'))
            co_return fail(ErrorCode::InvalidInput, compose("An action is larger than the limit of %1.",
                                                            byteLimit(limits::requestBytes)));
        co_return {};
    }

    Result<> finishSaving() const
    {
        Result<> saved = m_request.testPath.isEmpty()
                             ? Result<>()
                             : saveTestEpisode(*m_recorder->episode(), m_request.testPath);
        if (!saved || m_request.recordPath.isEmpty())
            return saved;
        m_recorder->episode()->sync();
        return awaitSync(m_request.recordPath);
    }

    PlayRequest m_request;
    RunningTarget m_target{m_request, this};
    std::shared_ptr<Recorder> m_recorder;

    bool m_readsInput = m_request.actions.empty();
    QStringDecoder m_decoder;
    QString m_unread;
    int m_linesRead = 0;
};

Fields playFields(PlayRequest &request)
{
    const auto readSeed = [&request](const QString &text) -> Result<> {
        bool isNumber = false;
        request.reset.data["seed"] = text.toULongLong(&isNumber);
        return isNumber ? Result<>()
                        : fail(ErrorCode::Usage,
                               compose("--seed should be a whole number, 0 or more, not \"%1\".", text));
    };
    const auto readAction = [&request](const QString &text) {
        return readObject(compose("--action %1", request.actions.size() + 1), text)
            .map([&](const Json &action) { request.actions.push_back(action); });
    };
    const auto readRecord = [&request](const QString &path) {
        return checkRecordable(request.recordPath = path);
    };
    const auto readTestName = [&request](const QString &name) -> Result<> {
        if (request.target.projectFolder().isEmpty())
            return fail(ErrorCode::Usage, "--keep needs a project to keep the episode in.",
                        "Use --record FILE.");
        return pathForTest(request.target.location, name).map([&](const QString &path) {
            request.testPath = path;
        });
    };
    using enum Field::Arity;
    return Fields{targetField(request, anyTargetHelp).required(),
                  resetField(request.reset.data, "Arguments for the reset"),
                  Field{"--seed", "The episode's seed", One, readSeed}.ofType("INT"),
                  Field{"--action", "An action. Without any, one a line is read from stdin", Many, readAction}
                      .ofType("JSON"),
                  queryField(request.reset.query)}
           + taskFilterFields(request.tasks) + connectionFields(request)
           + Fields{
               targetRule(request),
               Field{"--record", "Save the episode there as it is played", One, readRecord}.ofType("FILE"),
               Field{"--keep", "Save the episode in the project as a test", One, readTestName}.ofType(
                   "NAME")};
}

} // namespace

void declarePlay(CLI::App &command, Action &action)
{
    const auto request = newRequest<PlayRequest>();
    declareVerb(command, action, playFields(*request),
                R"(play number_guessing --seed 7 --action '{"guess": 50}')", [request] {
                    askAboutSecrets(*request);
                    PlayJob job(*request);
                    const Result<> outcome = awaitJob(job);
                    return !outcome && outcome.error().code == ErrorCode::Cancelled ? Interrupted
                                                                                    : exitCodeOf(outcome);
                });
}

} // namespace es::cli
