#include "envundertesthost.h"

#include "core/base/durations.h"
#include "core/base/text.h"
#include "core/client/remoteclient.h"
#include "core/tasks/tasklisting.h"
#include "core/tasks/taskset.h"

#include <QTimer>

namespace es {

EnvUnderTestHost::EnvUnderTestHost(CheckRequest request, QObject *parent)
    : QObject(parent), m_request(std::move(request))
{
}

void EnvUnderTestHost::launch(Copy copy, const Variables &defaults)
{
    retire(copy);
    TargetSpec spec = m_request;
    spec.options.variables = defaults;
    spec.options.variables.insert(m_request.options.variables);
    spec.options.keepsAllOutput = false;
    spec.options.usesEnvhost = true;
    m_copies[copy].target.reset(new RunningTarget(std::move(spec), this));
    follow(copy);
    m_copies[copy].target->start();
}

void EnvUnderTestHost::follow(Copy copy)
{
    constexpr qsizetype keptLines = 30;
    Running &running = m_copies[copy];
    const RunningTarget *target = running.target.get();
    connect(target, &RunningTarget::logged, this, [this, copy, &running](const QString &line) {
        running.lastLines = running.lastLines.mid(running.lastLines.size() == keptLines ? 1 : 0) << line;
        if (copy == Main && !running.started)
            emit logged(line);
    });
    connect(target, &RunningTarget::ready, this,
            [this, copy, target] { settleStart(copy, {target->shippedUrl(), target->processId()}); });
    connect(target, &RunningTarget::failed, this, [this, copy, &running](const Error &error) {
        const auto known = std::ranges::find(running.problems, error.summary(),
                                             [](const Problem &each) { return each.error.summary(); });
        const Problem problem =
            known == running.problems.end() ? Problem{error, running.lastLines.join('\n')} : *known;
        noteProblem(copy, problem);
        settleStart(copy, {.failure = problem});
    });
    connect(target, &RunningTarget::problemFound, this,
            std::bind_front(&EnvUnderTestHost::noteProblem, this, copy));
    if (copy == Main)
        connect(target, &RunningTarget::progressed, this, &EnvUnderTestHost::progressed);
}

void EnvUnderTestHost::settleStart(Copy copy, const Started &started)
{
    m_copies[copy].started = started;
    if (const Callback<Started> done = std::exchange(m_copies[copy].awaitsStart, {}))
        done(started);
}

void EnvUnderTestHost::awaitStart(Copy copy, Callback<Started> done)
{
    if (m_copies[copy].started)
        return done(*m_copies[copy].started);
    m_copies[copy].awaitsStart = std::move(done);
}

void EnvUnderTestHost::noteProblem(Copy copy, const Problem &problem)
{
    if (problem.isWarning)
        return;
    m_copies[copy].problems.push_back(problem);
    emit problemNoted();
}

Task<Problem> EnvUnderTestHost::awaitProblem(Copy copy, ProblemFilter fits, std::chrono::milliseconds timeout)
{
    const std::vector<Problem> &problems = m_copies[copy].problems;
    Pending<Problem> pending;
    const auto look = [&] {
        if (const auto found = std::ranges::find_if(problems, fits); found != problems.end())
            pending.set(*found);
    };
    connect(this, &EnvUnderTestHost::problemNoted, &pending, look);
    QTimer::singleShot(timeout, &pending, [&pending] { pending.set(fail(ErrorCode::TimedOut, {})); });
    look();
    co_return co_await pending;
}

void EnvUnderTestHost::askWhereabouts(Copy copy)
{
    m_copies[copy].target->reportWhereabouts();
}

Task<TaskRefs> EnvUnderTestHost::chooseTasks(int session, Request reset, std::chrono::milliseconds timeout)
{
    Endpoint endpoint = m_copies[Main].target->endpoint();
    endpoint.connection.replyTime = timeout;
    TaskSet set(endpoint, m_description.value_or(Description()), manifestTasksOf(m_request.target));
    ES_TRY(set.find());
    if (set.splits().empty() && m_request.tasks.isEmpty())
        co_return TaskRefs();
    EnvClient *client = m_sessions.at(session).client.get();
    client->setReplyTime(timeout);
    ES_RETURN(set.choose(m_request.tasks, client, reset));
}

void EnvUnderTestHost::open(Copy copy, Path path, const Callback<Opened> &done)
{
    const int id = ++m_lastId;
    const RunningTarget &target = *m_copies[copy].target;
    auto *client = new RemoteClient(path == Path::Hosted ? target.url() : target.shippedUrl(),
                                    target.connection(), this);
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

void EnvUnderTestHost::send(int session, Request request, std::chrono::milliseconds timeout,
                            const Callback<Answered> &done)
{
    OpenSession &open = m_sessions.at(session);
    // What went wrong while the session was opened belongs to its first request.
    if (open.last.size > 0 && !open.last.text.startsWith(R"({"type":"error")"))
        m_copies[open.copy].problems.clear();
    open.client->setReplyTime(timeout);
    open.client->send(std::move(request), [this, &open, done](Result<Reply> reply) {
        if (!reply)
            reply = Failure(m_request.secrets.scrubbed(reply.error()));
        done(Answered{std::move(reply), open.last});
    });
}

Task<std::vector<TestResult>> EnvUnderTestHost::replayTests(int session, EpisodeHeader header,
                                                            std::vector<TestEpisode> tests)
{
    EnvClient &client = *m_sessions.at(session).client;
    client.setReplyTime(m_request.connection.replyTime);
    std::vector<TestResult> results;
    const auto collect = [&results](const TestEpisode &, const TestResult &result) {
        results.push_back(result);
        return Result<>();
    };
    ES_TRY(replayTestEpisodes(&client, header, std::make_shared<Secrets>(m_request.secrets), tests, collect));
    co_return results;
}

void EnvUnderTestHost::fetch(const HttpCall &call, std::chrono::milliseconds timeout,
                             Callback<HttpAnswer> done)
{
    if (!m_http)
        m_http = std::make_unique<HttpClient>(m_copies[Main].target->connection(), nullptr);
    m_copies[Main].problems.clear();
    m_http->send(call, timeout, std::move(done));
}

int EnvUnderTestHost::startTool(const Command &command)
{
    Tool &tool = m_tools[++m_lastId];
    tool.process.reset(new ChildProcess(command, this, ChildProcess::Lifetime::BoundWithInput));
    connect(tool.process.get(), &ChildProcess::finished, this,
            [&tool](const ProcessExit &exit) { tool.exit = exit; });
    return m_lastId;
}

Task<ProcessExit> EnvUnderTestHost::finishTool(int tool, QByteArray input, std::chrono::milliseconds timeout)
{
    const Tool &running = m_tools.at(tool);
    if (running.exit)
        co_return *running.exit;
    Pending<ProcessExit> pending;
    connect(running.process.get(), &ChildProcess::finished, &pending, pending.callback());
    running.process->write(input);
    running.process->closeInput();
    if (timeout.count() > 0)
        QTimer::singleShot(timeout, &pending, [&pending] { pending.set(cancelled()); });
    const Result<ProcessExit> exit = co_await pending;
    if (exit)
        co_return exit;
    running.process->kill();
    co_return fail(ErrorCode::TimedOut,
                   compose("The script did not finish within %1 s.", toSeconds(timeout)));
}

void EnvUnderTestHost::retire(Copy copy)
{
    m_stopping.add(std::exchange(m_copies[copy], {}).target);
}

Task<> EnvUnderTestHost::shutDown()
{
    m_waiting.drop();
    m_sessions.clear();
    m_http.reset();
    for (const auto &[id, tool] : m_tools)
        tool.process->kill();
    retire(Main);
    retire(Twin);
    if (m_stopping.isEmpty())
        co_return {};
    Pending<> emptied;
    connect(&m_stopping, &StoppingTargets::emptied, &emptied, [&emptied] { emptied.set({}); });
    co_return co_await emptied;
}

} // namespace es
