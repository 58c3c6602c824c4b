#pragma once

#include "messagestream.h"

#include <QTcpServer>

namespace es {

/// The editor's side of the Debug Adapter Protocol. The debugger connects to us, so that no port is open at
/// which another user of this machine could run code.
class DebugClient : public MessageStream
{
    Q_OBJECT

public:
    explicit DebugClient(QObject *parent) : MessageStream(parent) {}

    /// Gives the port, on loopback.
    Result<quint16> listen();
    /// Waits for the debugger to connect, and configures it.
    Task<> attach();
    /// Ends the debugged process.
    void hangUp();

signals:
    void notified(const std::string &event, const es::Json &body);

private:
    Json requestFor(int id, const std::string &name, Json arguments) const override;
    void receive(const Json &message) override;

    QTcpServer m_listener{this};
    QTcpSocket *m_socket = nullptr;
};

} // namespace es
