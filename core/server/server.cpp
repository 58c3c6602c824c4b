#include "server.h"

#include "accesspolicy.h"
#include "httpfrontend.h"
#include "nativeservice.h"

#include "core/base/platform.h"

#include <QDeadlineTimer>

#include <future>

namespace es {
namespace {

/// Lives on the server's own thread, where it accepts connections and speaks HTTP.
class Reception : public QObject
{
public:
    Reception(Service &service, ServerOptions options, QObject *parent)
        : QObject(parent),
          m_options(std::move(options)),
          m_service(service),
          m_frontend({m_options, service.monitor(), std::bind_front(&Reception::handle, this)},
                     {std::bind_front(&Reception::checkUpgrade, this),
                      std::bind_front(&Reception::openSocket, this)}),
          m_socketThreads(m_options.threads > 0 ? m_options.threads : platform::usableCores())
    {
        using namespace std::chrono_literals;
        if (m_options.idleTime > 0ms) {
            m_idleSweep.callOnTimeout([this] { m_service.closeIdle(m_options.idleTime); });
            m_idleSweep.start(std::clamp<std::chrono::milliseconds>(m_options.idleTime / 4, 10ms, 1min));
        }
    }

    Result<quint16> listen() { return m_frontend.start(); }

private:
    void handle(const HttpRequest &request, Respond respond)
    {
        if (std::optional<HttpResponse> refusal = checkAccess(request, m_options))
            return respond(std::move(*refusal));
        m_service.handle(request, std::move(respond));
    }

    std::optional<HttpResponse> checkUpgrade(const HttpRequest &request) const
    {
        if (std::optional<HttpResponse> refusal = m_service.checkSocketPath(request.path))
            return refusal;
        if (std::optional<HttpResponse> refusal = checkAccess(request, m_options))
            return refusal;
        // Refused before the upgrade, so that a proxy can try another replica.
        if (m_service.isStopping() && request.attachedSession().empty())
            return HttpResponse::refusing(stoppingRefusal());
        return checkToken(request, m_options);
    }

    void openSocket(std::shared_ptr<UpgradedSocket> socket, const HttpRequest &request)
    {
        m_socketThreads.adopt([&service = m_service, socket = std::move(socket), request](QObject *home) {
            return service.openSocket(*socket, request, home);
        });
    }

    const ServerOptions m_options;
    Service &m_service;
    HttpFrontend m_frontend;
    SocketThreads m_socketThreads;
    QTimer m_idleSweep;
};

} // namespace

Result<std::unique_ptr<Server>> Server::start(const EnvironmentSource &source, const ServerOptions &options)
{
    return startWith(
        [&](Service::Setup setup) { return std::make_shared<NativeService>(source, std::move(setup)); },
        options);
}

Result<std::unique_ptr<Server>> Server::startWith(const MakeService &make, const ServerOptions &options)
{
    platform::allowManySockets();
    std::unique_ptr<Server> server(new Server);
    auto countChanged = [self = server.get(), address = server->m_mailbox.address()](int count) {
        address.post([self, count] {
            self->m_sessionCount = count;
            emit self->sessionCountChanged();
        });
    };
    server->m_service = make({options, countChanged, server->m_thread.address(), server->m_thread.home()});

    const auto listening = std::make_shared<std::promise<Result<quint16>>>();
    std::future<Result<quint16>> port = listening->get_future();
    server->m_thread.post([options, listening, service = server->m_service.get()](QObject *home) {
        listening->set_value((new Reception(*service, options, home))->listen());
    });
    ES_ASSIGN_OR_RETURN(const quint16 number, port.get());
    server->m_url.setScheme("http");
    server->m_url.setHost(options.address.toString());
    server->m_url.setPort(number);
    return server;
}

void Server::drain(std::chrono::milliseconds limit, std::function<void(int)> done)
{
    constexpr std::chrono::milliseconds pace(50);
    m_service->stopAdmitting();
    auto *timer = new QTimer(this);
    timer->callOnTimeout(this, [this, timer, pace, deadline = QDeadlineTimer(limit), done = std::move(done)] {
        // A session that has only just finished may still have its last reply on the way.
        const int unfinished = m_service->countUnfinished(pace);
        if (unfinished > 0 && !deadline.hasExpired())
            return timer->start(pace);
        timer->stop();
        done(unfinished);
    });
    timer->start(0);
}

} // namespace es
