#include "dockerrunner.h"

#include "core/base/durations.h"
#include "core/base/platform.h"
#include "core/base/text.h"
#include "core/base/waiting.h"
#include "core/server/session.h"

#include <QDeadlineTimer>
#include <QRegularExpression>

namespace es {
namespace {

QString adviceOnLastWords(const QStringList &said)
{
    if (said.isEmpty())
        return "It printed nothing. Check the image's command.";
    static const QRegularExpression missing(R"(No module named '(\w+))");
    const QString absent = missing.match(said.last()).captured(1);
    QStringList last;
    for (const QString &line : said.sliced(std::max<qsizetype>(0, said.size() - 2)))
        last.append(compose("“%1”", line.trimmed()));
    return compose("Its last output was %1.", last.join(" and "))
           + (absent.isEmpty() ? QString()
                               : compose(" If %1 is from a package, add that to the project's dependencies. "
                                         "If it is yours, have the Dockerfile copy it.",
                                         absent));
}

// Starts the container, waits for our end of its input to close, and removes the container. The kernel
// closes that pipe however we die, and one process doing both steps means a removal never overtakes a start.
constexpr const char *keeperScript = R"(
    trap '' PIPE
    engine=$1 name=$2
    shift 2
    printf %s "$ENVSTUDIO_VARIABLES" | "$engine" run --detach --name "$name" --env-file /dev/stdin "$@" >/dev/null &&
        { echo started; read -r _; }
    "$engine" rm --force --volumes "$name" >/dev/null 2>&1
)";

} // namespace

DockerRunner::DockerRunner(const TargetSpec &spec, QObject *parent)
    : Runner(spec.connection, parent),
      m_image(spec.target.location),
      m_options(spec.options),
      m_containerName("envstudio-" + toQString(newId()).left(13))
{
}

void DockerRunner::start()
{
    m_launching.start(
        launch(), [this](const Result<> &launched) { launched ? emit ready() : giveUp(launched.error()); });
}

void DockerRunner::stop()
{
    if (std::exchange(m_stopping, true))
        return;
    m_launching.drop();
    m_logs.reset();
    if (m_keeper)
        m_keeper->closeInput();
    else
        Runner::stop();
}

Task<> DockerRunner::launch()
{
    ES_TRY_VALUE(const QStringList inspected, inspectImage());
    const QString port =
        toQString(m_options.containerPort > 0 ? m_options.containerPort : docker::servedPort(inspected));
    ES_TRY(startContainer(port));

    // This command ends when the container does.
    m_logs.reset(new ChildProcess(docker::command({"logs", "--follow", m_containerName}), this));
    connect(m_logs.get(), &ChildProcess::lineRead, this, &Runner::logged);
    connect(m_logs.get(), &ChildProcess::finished, this, [this](const ProcessExit &exit) {
        giveUp({ErrorCode::Failed, compose("The container of %1 stopped.", m_image),
                adviceOnLastWords(exit.errors.isEmpty() ? exit.output : exit.errors)});
    });
    ES_RETURN(awaitHealth(port));
}

Task<ProcessExit> DockerRunner::runEngine(Command command, bool isLogged)
{
    // Owned, since stop() may drop this task from inside lineRead().
    const Owned<ChildProcess> process(new ChildProcess(command, this));
    if (isLogged)
        connect(process.get(), &ChildProcess::lineRead, this, &Runner::logged);
    ES_RETURN(process->wait());
}

Task<QStringList> DockerRunner::inspectImage()
{
    ES_TRY_VALUE(ProcessExit inspected, runEngine(docker::inspectCommand(m_image)));
    if (!inspected.succeeded()) {
        ES_TRY_VALUE(const ProcessExit pulled, runEngine(docker::command({"pull", m_image}), true));
        if (!pulled.succeeded())
            co_return Failure(docker::explain(docker::Operation::Pull, pulled, m_image));
        ES_TRY_VALUE(inspected, runEngine(docker::inspectCommand(m_image)));
    }
    if (!inspected.succeeded())
        co_return Failure(docker::explain(docker::Operation::Run, inspected, m_image));
    co_return inspected.output;
}

Task<> DockerRunner::startContainer(QString port)
{
    Command keeper{platform::shell(),
                   {"-c", keeperScript, "envstudio-keeper", docker::command({}).program, m_containerName,
                    "--publish", "127.0.0.1::" + port}};
    keeper.credentials = InheritedCredentials::All;
    if (!m_options.containerUser.isEmpty())
        keeper.arguments << "--user" << m_options.containerUser;
    // Through a file on a pipe: arguments can be read by other users, and PATH or DOCKER_HOST among the
    // engine's own variables would steer the engine.
    QString listed;
    for (auto entry = m_options.variables.begin(); entry != m_options.variables.end(); ++entry) {
        if (entry->contains('\n')) {
            keeper.arguments << "--env" << entry.key();
            keeper.variables.insert(entry.key(), *entry);
        } else {
            listed += compose("%1=%2\n", entry.key(), *entry);
        }
    }
    keeper.variables.insert("ENVSTUDIO_VARIABLES", listed);
    keeper.arguments << m_image;
    m_keeper.reset(new ChildProcess(keeper, this, ChildProcess::Lifetime::UntilInputCloses));
    Pending<> started;
    connect(m_keeper.get(), &ChildProcess::lineRead, &started, [&started](const QString &line) {
        if (line == "started")
            started.set({});
    });
    connect(m_keeper.get(), &ChildProcess::finished, this, [this](const ProcessExit &exit) {
        m_keeper.reset();
        if (m_stopping)
            emit stopped();
        else
            giveUp(docker::explain(docker::Operation::Run, exit, m_image));
    });
    co_return co_await started;
}

Task<> DockerRunner::awaitHealth(QString port)
{
    using namespace std::chrono_literals;
    const std::chrono::milliseconds startTime = connection().startTime;
    const QDeadlineTimer deadline(startTime);
    ES_TRY_VALUE(const ProcessExit published, runEngine(docker::command({"port", m_containerName, port})));
    // With no port the container has probably stopped, and its log is about to say why.
    m_url = QUrl(compose("http://127.0.0.1:%1", published.output.value(0).section(':', -1).toInt()));
    while (true) {
        ES_AWAIT(const Result<HttpAnswer> reply, m_http.fetch({"GET", m_url.resolved(QUrl("/health"))}, 2s));
        // A server written by hand may have no such route, and any answer shows that it runs.
        if (reply && reply->status < 500)
            co_return {};
        if (startTime > 0ms && deadline.hasExpired())
            co_return fail(ErrorCode::TimedOut,
                           compose("The container of %1 did not answer /health within %2 s.", m_image,
                                   toSeconds(startTime)),
                           "Its server must listen on 0.0.0.0, at the port that the image exposes.");
        ES_TRY(sleepFor(50ms));
    }
}

void DockerRunner::giveUp(const Error &error)
{
    m_launching.drop();
    if (!std::exchange(m_failed, true))
        emit failed(error);
}

} // namespace es
