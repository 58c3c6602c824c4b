#include "launcher.h"

#include "core/base/embeddedprogram.h"
#include "core/base/text.h"

namespace es {

Result<QString> Launcher::unpack()
{
    return unpackProgram("launcher");
}

QString Launcher::obstacleIn(const Json &event)
{
    const QString obstacle = textOf(member(member(event, "app"), "obstacle"));
    return obstacle.isEmpty() ? QString()
                              : compose("The app runs at uvicorn's speed in one worker, and its sessions "
                                        "cannot be watched, because %1.",
                                        obstacle);
}

Launcher::Launcher(const Command &command, Settings settings, Serving serving, QObject *parent)
    : ChildProcess(command, parent, Lifetime::UntilInputCloses),
      m_settings(settings),
      m_serving(std::move(serving))
{
    passErrorsThrough();
    connect(this, &ChildProcess::lineRead, this, [this](const QString &line) {
        // A sitecustomize or a wrapper script may print before the launcher has taken the channel over.
        if (const Result<Json> event = parseJson(line); event && hasMember(*event, "event"))
            hear(*event);
        else
            emit errorsRead(line.toUtf8() + '\n');
    });
    connect(this, &ChildProcess::finished, this, [this] { m_server.reset(); });
    order({{"workers", settings.workers},
           {"keeps_warm", settings.keepsWarm},
           {"revives", settings.revives},
           {"key", m_key.toStdString()},
           {"admits_others", m_serving.options.token.isEmpty()}});
}

void Launcher::order(const Json &order)
{
    write(QByteArray::fromStdString(dumpJson(order) + '\n'));
}

void Launcher::close()
{
    m_isClosed = true;
    m_server.reset();
    closeInput();
}

void Launcher::hear(const Json &event)
{
    const Json &kind = member(event, "event");
    if (kind == "listening" && !m_isClosed) {
        if (const Result<> served = serve(event); !served)
            return emit refused(served.error());
    } else if (kind == "ready") {
        if (!m_server)
            return;
        m_host->describe(member(event, "app"));
    }
    emit reported(event);
}

Result<> Launcher::serve(const Json &listening)
{
    const HostedPool::Workers workers{listening.value("port", quint16()), textsOf(member(listening, "links")),
                                      m_key};
    const auto makeHost = [&](Service::Setup setup) {
        return m_host = std::make_shared<AppHost>(m_serving.app, workers, std::move(setup));
    };
    // A thread passes messages on faster than this many workers answer them.
    constexpr int workersOfAThread = 2;
    ServerOptions options = m_serving.options;
    if (options.threads == 0)
        options.threads = std::max(1, m_settings.workers / workersOfAThread);
    Result<std::unique_ptr<Server>> server = Server::startWith(makeHost, options);
    if (!server && m_serving.takesAnyPort) {
        options.port = 0;
        server = Server::startWith(makeHost, options);
    }
    ES_ASSIGN_OR_RETURN(m_server, std::move(server));
    return {};
}

} // namespace es
