#pragma once

#include "checkrequest.h"

#include "core/base/childprocess.h"
#include "core/client/httpclient.h"
#include "core/episode/testepisode.h"
#include "core/runner/runningtarget.h"

#include <map>

namespace es {

/// Owns the processes and sockets of a check, on the event loop's thread. The checks reach it through
/// EnvUnderTest.
class EnvUnderTestHost : public QObject
{
    Q_OBJECT

public:
    /// The twin is a second process with the same code.
    enum Copy { Main, Twin };

    /// How a session reaches a Python app: on uvicorn alone as it will be shipped, or through the faster
    /// host.
    enum class Path { AsShipped, Hosted };

    struct Started
    {
        /// The URL of Path::AsShipped.
        QUrl url = {};
        qint64 processId = 0;
        std::optional<Problem> failure = {};
    };
    struct Opened
    {
        int session = 0;
        Description description;
    };
    struct Answered
    {
        Result<Reply> reply;
        /// The last message received. Empty if none came.
        WireMessage last;
    };
    using ProblemFilter = std::function<bool(const Problem &)>;

    EnvUnderTestHost(CheckRequest request, QObject *parent);

    /// Runs one of this object's tasks. The checks wait for each, so there is never more than one.
    template<typename T>
    void start(Task<T> task, Callback<T> done)
    {
        m_waiting.start(std::move(task), std::move(done));
    }

    /// Starts the copy, or restarts it if it is running.
    void launch(Copy copy, const Variables &defaults);
    void awaitStart(Copy copy, Callback<Started> done);
    /// Waits up to `timeout` for a problem that `fits` and that the copy reported since the last request.
    Task<Problem> awaitProblem(Copy copy, ProblemFilter fits, std::chrono::milliseconds timeout);
    void askWhereabouts(Copy copy);

    void open(Copy copy, Path path, const Callback<Opened> &done);
    void send(int session, Request request, std::chrono::milliseconds timeout,
              const Callback<Answered> &done);
    Task<std::vector<TestResult>> replayTests(int session, EpisodeHeader header,
                                              std::vector<TestEpisode> tests);
    /// Empty if the environment has no tasks and none were asked for.
    Task<TaskRefs> chooseTasks(int session, Request reset, std::chrono::milliseconds timeout);
    void close(int session) { m_sessions.erase(session); }
    void fetch(const HttpCall &call, std::chrono::milliseconds timeout, Callback<HttpAnswer> done);

    int startTool(const Command &command);
    /// Writes `input` to the tool and waits for it to exit.
    Task<ProcessExit> finishTool(int tool, QByteArray input, std::chrono::milliseconds timeout);

    /// No other callback runs after this.
    Task<> shutDown();

signals:
    void logged(const QString &line);
    /// `activity` says what a starting copy is waiting for.
    void progressed(const QString &activity);
    void problemNoted();

private:
    struct Running
    {
        Owned<RunningTarget> target;
        std::optional<Started> started;
        Callback<Started> awaitsStart;
        std::vector<Problem> problems;
        QStringList lastLines;
    };
    struct OpenSession
    {
        Copy copy = Main;
        Owned<EnvClient> client;
        WireMessage last = {};
    };
    struct Tool
    {
        Owned<ChildProcess> process;
        std::optional<ProcessExit> exit = {};
    };

    void follow(Copy copy);
    void settleStart(Copy copy, const Started &started);
    void noteProblem(Copy copy, const Problem &problem);
    void retire(Copy copy);

    const CheckRequest m_request;
    std::array<Running, 2> m_copies;
    std::map<int, OpenSession> m_sessions;
    std::map<int, Tool> m_tools;
    std::unique_ptr<HttpClient> m_http;
    std::optional<Description> m_description;
    int m_lastId = 0;
    StoppingTargets m_stopping{this};
    TaskSlot m_waiting{this};
};

} // namespace es
