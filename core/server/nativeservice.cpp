#include "nativeservice.h"

#include "socketsession.h"

#include "core/base/text.h"

namespace es {
namespace {

class NativeSession final : public WatchableSession
{
public:
    NativeSession(SessionPool::Handle serial, Mailbox::Address server)
        : m_serial(std::move(serial)), m_server(std::move(server))
    {
    }

    const std::string &id() const override { return m_serial->id(); }
    const SessionProgress &progress() const override { return m_serial->progress(); }

    void look(std::function<void(Look)> done) const override
    {
        visit([done = std::move(done)](Session &session) {
            const auto began = std::chrono::steady_clock::now();
            done({session.snapshot(), session.progress().turns, std::chrono::steady_clock::now() - began});
        });
    }

    void observe(Observer observer) const override
    {
        visit([observer = std::move(observer)](Session &session) {
            if (std::optional<SessionSnapshot> latest = session.snapshot())
                observer(std::move(*latest));
            session.observe(observer);
        });
    }

private:
    // From the server's thread, since SerialSession::post() could end up running the client's requests too.
    void visit(SerialSession::Task task) const
    {
        m_server.post([serial = m_serial, task = std::move(task)] { serial->post(task); });
    }

    const SessionPool::Handle m_serial;
    const Mailbox::Address m_server;
};

} // namespace

NativeService::NativeService(const EnvironmentSource &source, Setup setup)
    : m_setup(std::move(setup)),
      m_pool(std::make_shared<SessionPool>(source, m_setup.options.maxSessions, m_setup.countChanged,
                                           m_setup.options.log)),
      m_routes(source, m_pool, m_setup.options)
{
}

void NativeService::handle(const HttpRequest &request, Respond respond)
{
    m_routes.handle(request, std::move(respond));
}

std::optional<HttpResponse> NativeService::checkSocketPath(const QString &path) const
{
    if (path == "/ws" || path == "/mcp")
        return std::nullopt;
    return HttpResponse::failure(403, "WebSockets are served at /ws and /mcp");
}

QObject *NativeService::openSocket(UpgradedSocket &socket, const HttpRequest &request, QObject *home)
{
    return new SocketSession(
        socket, {dialectAt(request.path), m_pool, request.attachedSession(), m_setup.options}, home);
}

std::vector<SharedSession> NativeService::sessions() const
{
    return mapped<std::vector<SharedSession>>(m_pool->sessions(),
                                              std::bind_front(&NativeService::watchable, this));
}

SharedSession NativeService::session(const std::string &id) const
{
    const std::vector<SessionPool::Handle> unnamed = m_pool->unnamed().all();
    const auto found = std::ranges::find(unnamed, id, &SerialSession::id);
    return watchable(found == unnamed.end() ? m_pool->find(id) : *found);
}

SharedSession NativeService::watchable(SessionPool::Handle session) const
{
    return session ? std::make_shared<NativeSession>(std::move(session), m_setup.address) : nullptr;
}

} // namespace es
