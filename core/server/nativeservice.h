#pragma once

#include "routes.h"
#include "service.h"

namespace es {

/// Serves an environment that runs in this process.
class NativeService final : public Service
{
public:
    NativeService(const EnvironmentSource &source, Setup setup);

    void handle(const HttpRequest &request, Respond respond) override;
    std::optional<HttpResponse> checkSocketPath(const QString &path) const override;
    void closeIdle(std::chrono::milliseconds idleTime) override { m_pool->closeIdle(idleTime); }
    QObject *openSocket(UpgradedSocket &socket, const HttpRequest &request, QObject *home) override;

    Monitor &monitor() override { return m_pool->monitor(); }
    std::vector<SharedSession> sessions() const override;
    SharedSession session(const std::string &id) const override;
    void stopAdmitting() override { m_pool->stopAdmitting(); }
    bool isStopping() const override { return m_pool->isStopping(); }
    int countUnfinished(std::chrono::milliseconds time) const override
    {
        return m_pool->countUnfinished(time);
    }

private:
    SharedSession watchable(SessionPool::Handle session) const;

    const Setup m_setup;
    const std::shared_ptr<SessionPool> m_pool;
    Routes m_routes;
};

} // namespace es
