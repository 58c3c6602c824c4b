#include "dockerrunner.h"

#include "core/base/durations.h"
#include "core/base/platform.h"
#include "core/base/text.h"
#include "core/server/session.h"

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

DockerRunner::DockerRunner(Container container, const Connection &connection, QObject *parent)
    : Runner(connection, parent),
      m_container(std::move(container)),
      m_containerName("envstudio-" + toQString(newId()).left(13))
{
}

void DockerRunner::start()
{
    inspectImage(true);
}

void DockerRunner::stop()
{
    if (std::exchange(m_stopping, true))
        return;
    m_command.reset();
    m_logs.reset();
    if (m_keeper)
        m_keeper->closeInput();
    else
        Runner::stop();
}

void DockerRunner::runEngine(const QStringList &arguments, Next next)
{
    m_command.reset(new ChildProcess(docker::command(arguments), this));
    connect(m_command.get(), &ChildProcess::finished, this, std::move(next));
}

void DockerRunner::inspectImage(bool mayPull)
{
    runEngine(docker::inspectCommand(m_container.image).arguments,
              [this, mayPull](const ProcessExit &inspected) {
                  if (inspected.succeeded())
                      return startContainer(toQString(
                          m_container.port > 0 ? m_container.port : docker::servedPort(inspected.output)));
                  if (!mayPull)
                      return giveUp(docker::explain(docker::Operation::Run, inspected, m_container.image));
                  runEngine({"pull", m_container.image}, [this](const ProcessExit &pulled) {
                      if (pulled.succeeded())
                          inspectImage(false);
                      else
                          giveUp(docker::explain(docker::Operation::Pull, pulled, m_container.image));
                  });
                  connect(m_command.get(), &ChildProcess::lineRead, this, &Runner::logged);
              });
}

void DockerRunner::startContainer(const QString &port)
{
    Command keeper{platform::shell(),
                   {"-c", keeperScript, "envstudio-keeper", docker::command({}).program, m_containerName,
                    "--publish", "127.0.0.1::" + port}};
    keeper.credentials = InheritedCredentials::All;
    if (!m_container.user.isEmpty())
        keeper.arguments << "--user" << m_container.user;
    // Through a file on a pipe: arguments can be read by other users, and PATH or DOCKER_HOST among the
    // engine's own variables would steer the engine.
    QString listed;
    for (auto entry = m_container.variables.begin(); entry != m_container.variables.end(); ++entry) {
        if (entry->contains('\n')) {
            keeper.arguments << "--env" << entry.key();
            keeper.variables.insert(entry.key(), *entry);
        } else {
            listed += compose("%1=%2\n", entry.key(), *entry);
        }
    }
    keeper.variables.insert("ENVSTUDIO_VARIABLES", listed);
    keeper.arguments << m_container.image;
    m_keeper.reset(new ChildProcess(keeper, this, ChildProcess::Lifetime::UntilInputCloses));
    connect(m_keeper.get(), &ChildProcess::lineRead, this, [this, port](const QString &line) {
        if (line == "started" && !m_stopping)
            followContainer(port);
    });
    connect(m_keeper.get(), &ChildProcess::finished, this, [this](const ProcessExit &exit) {
        m_keeper.reset();
        if (m_stopping)
            emit stopped();
        else
            giveUp(docker::explain(docker::Operation::Run, exit, m_container.image));
    });
}

void DockerRunner::followContainer(const QString &port)
{
    // This command ends when the container does.
    m_logs.reset(new ChildProcess(docker::command({"logs", "--follow", m_containerName}), this));
    connect(m_logs.get(), &ChildProcess::lineRead, this, &Runner::logged);
    connect(m_logs.get(), &ChildProcess::finished, this, [this](const ProcessExit &exit) {
        giveUp({ErrorCode::Failed, compose("The container of %1 stopped.", m_container.image),
                adviceOnLastWords(exit.errors.isEmpty() ? exit.output : exit.errors)});
    });

    m_startDeadline = connection().startTime.count() > 0 ? QDeadlineTimer(connection().startTime)
                                                         : QDeadlineTimer(QDeadlineTimer::Forever);
    runEngine({"port", m_containerName, port}, [this](const ProcessExit &exit) {
        // With no port the container has probably stopped, and its log is about to say why.
        m_url = QUrl(compose("http://127.0.0.1:%1", exit.output.value(0).section(':', -1).toInt()));
        pollHealth();
    });
}

void DockerRunner::pollHealth()
{
    using namespace std::chrono_literals;
    m_http.send({"GET", m_url.resolved(QUrl("/health"))}, 2s, [this](const Result<HttpAnswer> &reply) {
        if (m_stopping || m_failed)
            return;
        // A server written by hand may have no such route, and any answer shows that it runs.
        if (reply && reply->status < 500) {
            emit ready();
        } else if (m_startDeadline.hasExpired()) {
            giveUp({ErrorCode::TimedOut,
                    compose("The container of %1 did not answer /health within %2 s.", m_container.image,
                            toSeconds(connection().startTime)),
                    "Its server must listen on 0.0.0.0, at the port that the image exposes."});
        } else {
            QTimer::singleShot(50ms, this, &DockerRunner::pollHealth);
        }
    });
}

void DockerRunner::giveUp(const Error &error)
{
    if (!std::exchange(m_failed, true))
        emit failed(error);
}

} // namespace es
