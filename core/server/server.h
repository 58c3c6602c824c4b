#pragma once

#include "environmentsource.h"
#include "serveroptions.h"

#include "core/base/mailbox.h"

#include <QThread>
#include <QUrl>

namespace es {

/// Serves an environment over HTTP, WebSocket and MCP, on a thread of its own, until destroyed.
class Server : public QObject
{
    Q_OBJECT

public:
    /// Returns once the port is open.
    static Result<std::unique_ptr<Server>> start(const EnvironmentSource &source,
                                                 const ServerOptions &options);
    ~Server() override;

    QUrl url() const { return m_url; }
    int sessionCount() const { return m_sessionCount; }

signals:
    void sessionCountChanged();

private:
    Server() = default;

    Mailbox m_mailbox{this};
    std::unique_ptr<QThread> m_thread;
    QUrl m_url;
    int m_sessionCount = 0;
};

} // namespace es
