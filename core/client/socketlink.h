#pragma once

#include "connection.h"

#include <QTimer>
#include <QWebSocket>

namespace es {

/// The WebSocket to a server's /ws. Turns each kind of failure into a readable error.
class SocketLink : public QObject
{
    Q_OBJECT

public:
    explicit SocketLink(QObject *parent);
    ~SocketLink() override;

    /// `root` is the server's http or https address. Emits opened() or closed() later.
    void open(const QUrl &root, const Connection &connection);
    void askForDrawings() { m_wantsDrawings = true; }
    void send(const std::string &message);
    /// Nothing is emitted afterwards.
    void abort();

signals:
    void opened();
    void received(const QString &message);
    void closed(const es::Error &reason);

private:
    void limitUnsentBytes();
    void end(const Error &reason);
    Error closingReason() const;

    QWebSocket m_socket{QString(), QWebSocketProtocol::VersionLatest, this};
    QTimer m_pings{this};
    QUrl m_root;
    bool m_wantsDrawings = false;
    bool m_wasOpen = false;
    bool m_hasEnded = false;
};

} // namespace es
