#include "subjecthost.h"

#include "core/base/durations.h"
#include "core/base/text.h"
#include "core/client/remoteclient.h"
#include "core/runner/envhostrunner.h"
#include "core/runner/projectrunner.h"

namespace es {

SubjectHost::SubjectHost(CheckRequest request, QObject *parent)
    : QObject(parent), m_request(std::move(request))
{
}

Result<Owned<Runner>> SubjectHost::createRunner(const Variables &defaults)
{
    const Target &target = m_request.target;
    RunOptions options = m_request.options;
    options.variables = defaults;
    options.variables.insert(m_request.options.variables);
    options.keepsAllOutput = false;
    if (target.isRemote())
        return Runner::create(target, {}, m_request.connection, options, this);
    if (target.kind == Target::Kind::Project) {
        if (const Result<Project> project = Project::open(target.location); project && project->hasCode())
            return Owned<Runner>(ProjectRunner::create(*project, options, m_request.connection, this));
    }
    return Owned<Runner>(new EnvhostRunner(target.location, options.variables, m_request.connection, this));
}

void SubjectHost::launch(Copy copy, const Variables &defaults)
{
    retire(copy);
    Result<Owned<Runner>> runner = createRunner(defaults);
    if (!runner)
        return settleStart(copy, {.failure = Problem{runner.error()}});
    m_copies[copy].runner = std::move(*runner);
    follow(copy);
    m_copies[copy].runner->start();
}

void SubjectHost::follow(Copy copy)
{
    constexpr qsizetype keptLines = 30;
    Running &running = m_copies[copy];
    const Runner *runner = running.runner.get();
    connect(runner, &Runner::logged, this, [this, copy, &running](const QString &line) {
        running.lastLines = running.lastLines.mid(running.lastLines.size() == keptLines ? 1 : 0) << line;
        if (copy == Main && !running.started)
            emit logged(line);
    });
    connect(runner, &Runner::ready, this,
            [this, copy, runner] { settleStart(copy, {runner->url(), runner->processId()}); });
    connect(runner, &Runner::failed, this, [this, copy, &running](const Error &error) {
        const auto known = std::ranges::find(running.problems, error.summary(),
                                             [](const Problem &each) { return each.error.summary(); });
        const Problem problem =
            known == running.problems.end() ? Problem{error, running.lastLines.join('\n')} : *known;
        noteProblem(copy, problem);
        settleStart(copy, {.failure = problem});
    });
    if (const auto *project = qobject_cast<const ProjectRunner *>(runner)) {
        connect(project, &ProjectRunner::problemFound, this,
                std::bind_front(&SubjectHost::noteProblem, this, copy));
        if (copy == Main)
            connect(project, &ProjectRunner::progressed, this, &SubjectHost::progressed);
    }
}

void SubjectHost::settleStart(Copy copy, const Started &started)
{
    m_copies[copy].started = started;
    if (const Callback<Started> done = std::exchange(m_copies[copy].awaitsStart, {}))
        done(started);
}

void SubjectHost::awaitStart(Copy copy, Callback<Started> done)
{
    if (m_copies[copy].started)
        return done(*m_copies[copy].started);
    m_copies[copy].awaitsStart = std::move(done);
}

void SubjectHost::noteProblem(Copy copy, const Problem &problem)
{
    if (problem.isWarning)
        return;
    m_copies[copy].problems.push_back(problem);
    if (const std::function<void()> look = m_copies[copy].lookAgain)
        look();
}

void SubjectHost::awaitProblem(Copy copy, ProblemFilter fits, std::chrono::milliseconds patience,
                               Callback<Problem> done)
{
    Running &running = m_copies[copy];
    const auto waiting = std::make_shared<Callback<Problem>>(std::move(done));
    const auto answer = [&running, waiting](Result<Problem> problem) {
        if (const Callback<Problem> once = std::exchange(*waiting, {})) {
            running.lookAgain = {};
            once(std::move(problem));
        }
    };
    const auto look = [&running, answer, fits = std::move(fits)] {
        if (const auto found = std::ranges::find_if(running.problems, fits); found != running.problems.end())
            answer(*found);
    };
    running.lookAgain = look;
    QTimer::singleShot(patience, this, [answer] { answer(fail(ErrorCode::TimedOut, {})); });
    look();
}

void SubjectHost::askWhereabouts(Copy copy)
{
    if (auto *project = qobject_cast<ProjectRunner *>(m_copies[copy].runner.get()))
        project->reportWhereabouts();
}

void SubjectHost::open(Copy copy, const Callback<Opened> &done)
{
    const int id = ++m_lastId;
    const Runner &runner = *m_copies[copy].runner;
    auto *client = new RemoteClient(runner.url(), runner.connection(), this);
    OpenSession &session = m_sessions[id] = {copy, Owned<EnvClient>(client)};
    connect(session.client.get(), &EnvClient::wired, this, [&session](const WireMessage &message) {
        session.last = message.isSent ? WireMessage() : message;
    });
    const auto finish = [this, id, done](const Result<Description> &opened) {
        if (opened)
            m_description = *opened;
        else
            close(id);
        done(opened.map([id](const Description &description) { return Opened{id, description}; }));
    };
    // A check opens hundreds of sessions, and asking for the schemas takes longer than a short episode.
    if (m_description)
        client->openKnown(*m_description, finish);
    else
        client->open(finish);
}

void SubjectHost::send(int session, Request request, std::chrono::milliseconds patience,
                       const Callback<Answered> &done)
{
    OpenSession &open = m_sessions.at(session);
    // What went wrong while the session was opened belongs to its first request.
    if (open.last.size > 0 && !open.last.text.startsWith(R"({"type":"error")"))
        m_copies[open.copy].problems.clear();
    open.client->setReplyTime(patience);
    open.client->send(std::move(request),
                      [&open, done](Result<Reply> reply) { done(Answered{std::move(reply), open.last}); });
}

void SubjectHost::replayKept(int session, const EpisodeHeader &header, const QStringList &paths,
                             const IgnoreRules &ignored, const Callback<std::vector<KeptResult>> &done)
{
    EnvClient &client = *m_sessions.at(session).client;
    client.setReplyTime(m_request.connection.replyTime);
    const auto results = std::make_shared<std::vector<KeptResult>>();
    checkKeptEpisodes(
        client, header, std::make_shared<Secrets>(m_request.secrets), paths, ignored,
        [results](const KeptResult &result) { results->push_back(result); },
        [results, done] { done(*results); });
}

void SubjectHost::fetch(const HttpCall &call, std::chrono::milliseconds patience, Callback<HttpAnswer> done)
{
    if (!m_http)
        m_http = std::make_unique<HttpClient>(m_copies[Main].runner->connection(), nullptr);
    m_copies[Main].problems.clear();
    m_http->send(call, patience, std::move(done));
}

int SubjectHost::startTool(const Command &command)
{
    Tool &tool = m_tools[++m_lastId];
    tool.process.reset(new ChildProcess(command, this, ChildProcess::Lifetime::BoundWithInput));
    connect(tool.process.get(), &ChildProcess::finished, this, [&tool](const ProcessExit &exit) {
        tool.exit = exit;
        if (tool.done)
            std::exchange(tool.done, {})(exit);
    });
    return m_lastId;
}

void SubjectHost::finishTool(int tool, const QByteArray &input, std::chrono::milliseconds patience,
                             Callback<ProcessExit> done)
{
    Tool &running = m_tools.at(tool);
    if (running.exit)
        return done(*running.exit);
    running.done = std::move(done);
    running.process->write(input);
    running.process->closeInput();
    if (patience.count() == 0)
        return;
    QTimer::singleShot(patience, running.process.get(), [&running, patience] {
        if (const Callback<ProcessExit> waiting = std::exchange(running.done, {})) {
            running.process->kill();
            waiting(
                fail(ErrorCode::TimedOut, compose("It did not finish within %1 s.", toSeconds(patience))));
        }
    });
}

void SubjectHost::retire(Copy copy)
{
    m_retiring.add(std::exchange(m_copies[copy], {}).runner);
}

void SubjectHost::shutDown(std::function<void()> done)
{
    m_sessions.clear();
    m_http.reset();
    for (auto &[id, tool] : m_tools) {
        tool.done = {};
        tool.process->kill();
    }
    retire(Main);
    retire(Twin);
    if (m_retiring.isEmpty())
        return done();
    connect(&m_retiring, &RetiringRunners::emptied, this, std::move(done));
}

} // namespace es
