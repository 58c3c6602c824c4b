#include "runningtarget.h"

#include "dockerrunner.h"
#include "envhostrunner.h"
#include "nativerunner.h"
#include "pluginrunner.h"
#include "privatecopy.h"
#include "pythonrunner.h"
#include "spacerunner.h"

#include "core/base/text.h"
#include "core/base/waiting.h"
#include "core/client/remoteclient.h"

namespace es {
namespace {

/// Somebody else runs the server.
class UrlRunner : public Runner
{
public:
    UrlRunner(QUrl url, const Connection &connection, QObject *parent)
        : Runner(connection, parent), m_url(std::move(url))
    {
    }

    QUrl url() const override { return m_url; }

private:
    QUrl m_url;
};

struct NewRunner
{
    Runner *runner = nullptr;
    ProjectRunner *project = nullptr;
    NativeRunner *native = nullptr;
};

Result<NewRunner> runNative(const TargetSpec &spec, QObject *parent)
{
    if (spec.options.usesEnvhost)
        return NewRunner{
            new EnvhostRunner(spec.target.location, spec.options.variables, spec.connection, parent)};
    ES_ASSIGN_OR_RETURN(SharedEnvironment environment, loadNative(spec.target, spec.builtIns));
    auto *native = new NativeRunner(std::move(environment), spec.connection, parent);
    return NewRunner{native, nullptr, native};
}

Result<NewRunner> runProject(const TargetSpec &spec, QObject *parent)
{
    const std::optional<Project> project = spec.target.readProject();
    if (!project || !project->hasCode())
        return runNative(spec, parent);
    ProjectRunner *runner = nullptr;
    if (project->kind == Project::Kind::Cpp)
        runner = new PluginRunner(project->folder, spec.options, spec.connection, parent);
    else
        runner = new PythonRunner(project->folder, spec.options, spec.connection, parent);
    return NewRunner{runner, runner};
}

Result<NewRunner> reachUrl(const TargetSpec &spec, QObject *parent)
{
    return NewRunner{new UrlRunner(QUrl(spec.target.location), spec.connection, parent)};
}

Result<NewRunner> runContainer(const TargetSpec &spec, QObject *parent)
{
    return NewRunner{new DockerRunner(spec, parent)};
}

Result<NewRunner> reachSpace(const TargetSpec &spec, QObject *parent)
{
    return NewRunner{new SpaceRunner(spec.target.location, spec.options.hub, spec.connection, parent)};
}

constexpr std::array runnerFactories{
#define ES_TARGET_KIND(name, runner, ...) runner,
#include "core/project/targetkinds.def"
#undef ES_TARGET_KIND
};

} // namespace

RunningTarget::RunningTarget(TargetSpec spec, QObject *parent, std::shared_ptr<Secrets> secrets)
    : QObject(parent),
      m_spec(std::move(spec)),
      m_secrets(secrets ? std::move(secrets) : std::make_shared<Secrets>(m_spec.secrets))
{
    if (!m_spec.target.traits().takesHeaders)
        m_spec.connection.headers.clear();
}

RunningTarget::~RunningTarget()
{
    if (!m_runner)
        return;
    m_runner->disconnect(this);
    if (!m_isStopping)
        m_runner->stop();
}

Result<> RunningTarget::setUp(RunPurpose purpose)
{
    return setUpRun(m_spec.target, purpose, m_spec.options, *m_secrets).map([this](const RunSetup &setup) {
        m_spec.secrets = *m_secrets;
        for (const QString &note : setup.notes)
            emit logged(note);
        if (const Error question = undecidedError(setup.undecided); !setup.undecided.empty())
            emit logged(compose("warning: %1 For now it is withheld. %2", question.message, question.hint));
    });
}

void RunningTarget::configure(const RunOptions &options, const Connection &connection)
{
    m_spec.options = options;
    if (m_project)
        m_project->configure(options, connection);
}

Result<> RunningTarget::load()
{
    if (m_native)
        return loadNative(m_spec.target, m_spec.builtIns)
            .map(std::bind_front(&NativeRunner::replaceEnvironment, m_native));
    if (m_runner)
        return {};
    const Result<NewRunner> made =
        runnerFactories.at(static_cast<std::size_t>(m_spec.target.kind))(m_spec, this);
    if (!made)
        return Failure(m_secrets->scrubbed(made.error()));
    m_runner.reset(made->runner);
    m_project = made->project;
    m_native = made->native;
    followRunner();
    return m_spec.options.needsUrl ? serve(m_spec.options.server) : Result<>();
}

void RunningTarget::followRunner()
{
    const Runner *runner = m_runner.get();
    connect(runner, &Runner::stopped, this, &RunningTarget::stopped);
    connect(runner, &Runner::logged, this,
            [this](const QString &line) { emit logged(m_secrets->scrubbed(line)); });
    connect(runner, &Runner::ready, this, [this] {
        if (!m_isStopping)
            emit ready();
    });
    connect(runner, &Runner::failed, this, [this](const Error &error) {
        if (!m_isStopping)
            emit failed(m_secrets->scrubbed(error));
    });
    if (!m_project)
        return;
    connect(m_project, &ProjectRunner::progressed, this, &RunningTarget::progressed);
    connect(m_project, &ProjectRunner::fileUsed, this, &RunningTarget::fileUsed);
    connect(m_project, &ProjectRunner::breakpointPassed, this, &RunningTarget::breakpointPassed);
    connect(m_project, &ProjectRunner::problemFound, this, [this](Problem problem) {
        problem.error = m_secrets->scrubbed(problem.error);
        problem.details = m_secrets->scrubbed(problem.details);
        emit problemFound(problem);
    });
}

void RunningTarget::start(const QStringList &changedFiles)
{
    if (const Result<> loaded = m_runner ? Result<>() : load(); !loaded)
        QTimer::singleShot(0, this, [this, error = loaded.error()] { emit failed(error); });
    else if (m_project)
        m_project->restart(changedFiles);
    else
        m_runner->start();
}

Task<> RunningTarget::startAndWait()
{
    Pending<> started;
    connect(this, &RunningTarget::ready, &started, [&started] { started.set({}); });
    connect(this, &RunningTarget::failed, &started,
            [&started](const Error &error) { started.set(Failure(error)); });
    start();
    co_return co_await started;
}

void RunningTarget::stop()
{
    if (std::exchange(m_isStopping, true))
        return;
    if (m_runner)
        m_runner->stop();
    else
        QTimer::singleShot(0, this, &RunningTarget::stopped);
}

Task<> RunningTarget::use(RunPurpose purpose, std::stop_token stop, Work work,
                          std::function<bool(const Error &)> recovers)
{
    ES_TRY(setUp(purpose));
    std::stop_source workStop;
    std::optional<Error> failure;
    const OnStop forwarding(stop, [&workStop] { workStop.request_stop(); });
    Pending<> started(workStop.get_token());
    connect(this, &RunningTarget::ready, &started, [&started] { started.set({}); });
    connect(this, &RunningTarget::failed, &started, [&](const Error &error) {
        if (workStop.stop_requested() || (recovers && recovers(error)))
            return;
        failure = error;
        workStop.request_stop();
    });
    start();
    Result<> outcome = co_await started;
    if (outcome) {
        ES_AWAIT(outcome, work(workStop.get_token()));
    }
    if (failure && !outcome && outcome.error().code == ErrorCode::Cancelled)
        outcome = Failure(*failure);

    Pending<> hasStopped;
    connect(this, &RunningTarget::stopped, &hasStopped, [&hasStopped] { hasStopped.set({}); });
    this->stop();
    [[maybe_unused]] const Result<> ended = co_await hasStopped;
    if (const std::shared_ptr<PrivateCopy> copy = m_spec.options.copy) {
        ES_TRY_VALUE(m_fileChanges, PrivateCopy::release(copy));
    }
    co_return outcome ? outcome : Failure(m_secrets->scrubbed(outcome.error()));
}

Task<EpisodeHeader> RunningTarget::openSession(EnvClient *client)
{
    ES_AWAIT(const Result<Description> opened,
             awaitCallback<Description>(std::bind_front(&EnvClient::open, client)));
    if (!opened)
        co_return Failure(m_secrets->scrubbed(opened.error()));
    m_secrets->learnFields(opened->schemas);
    co_return EpisodeHeader{m_spec.target.text(), m_spec.target.shortName(), *opened};
}

SharedEnvironment RunningTarget::environment() const
{
    return m_native ? m_native->environment() : nullptr;
}

Result<> RunningTarget::serve(const ServerOptions &options)
{
    return m_native ? m_native->serve(options) : Result<>();
}

Server *RunningTarget::server() const
{
    return m_runner ? m_runner->server() : nullptr;
}

Task<Owned<EnvClient>> RunningTarget::createSpareClient(QObject *parent)
{
    if (!m_project)
        co_return createClient(parent);
    ES_AWAIT(const Result<QUrl> url, m_project->openSpare());
    if (!url)
        co_return Failure(m_secrets->scrubbed(url.error()));
    co_return Owned<EnvClient>(new RemoteClient(*url, connection(), parent));
}

void RunningTarget::closeSpare()
{
    if (m_project)
        m_project->closeSpare();
}

void RunningTarget::drain(std::function<void()> done)
{
    m_project ? m_project->drain(std::move(done)) : done();
}

void RunningTarget::reportWhereabouts()
{
    if (m_project)
        m_project->reportWhereabouts();
}

void RunningTarget::flushOutput()
{
    if (m_project)
        m_project->flushOutput();
}

QString RunningTarget::toolchain() const
{
    return m_project ? m_project->toolchain() : QString();
}

void StoppingTargets::add(Owned<RunningTarget> target)
{
    // Released, since letting an Owned go would mute stopped().
    RunningTarget *stopping = target.release();
    if (!stopping)
        return;
    ++m_count;
    stopping->disconnect(parent());
    connect(stopping, &RunningTarget::stopped, this, [this, stopping] {
        stopping->disconnect(this);
        stopping->deleteLater();
        if (--m_count == 0)
            emit emptied();
    });
    stopping->stop();
}

} // namespace es
