#include "debugclient.h"

#include <QTcpSocket>

namespace es {

Result<quint16> DebugClient::listen()
{
    if (!m_listener.listen(QHostAddress::LocalHost))
        return fail(ErrorCode::Unavailable, "The debugger has no port. " + m_listener.errorString());
    return m_listener.serverPort();
}

Task<> DebugClient::attach()
{
    Pending<> arrival;
    connect(&m_listener, &QTcpServer::newConnection, &arrival, [&arrival] { arrival.set({}); });
    if (!m_listener.hasPendingConnections()) {
        [[maybe_unused]] const Result<> arrived = co_await arrival;
    }
    m_socket = m_listener.nextPendingConnection();
    m_listener.close();
    m_socket->setSocketOption(QAbstractSocket::LowDelayOption, 1);
    open(m_socket);
    connect(m_socket, &QTcpSocket::disconnected, this,
            [this] { end({ErrorCode::Disconnected, "The debugged process has ended."}); });

    const Json abilities{{"adapterID", "debugpy"},
                         {"linesStartAt1", true},
                         {"columnsStartAt1", true},
                         {"pathFormat", "path"},
                         {"supportsVariableType", true}};
    const Json options{
        {"justMyCode", true},
        {"showReturnValue", true},
        {"variablePresentation", {{"special", "hide"}, {"function", "hide"}, {"class", "hide"}}}};
    ES_TRY(ask("initialize", abilities));
    ES_TRY(ask("attach", options));
    ES_TRY(ask("configurationDone", Json::object()));
    co_return {};
}

void DebugClient::hangUp()
{
    if (m_socket)
        m_socket->abort();
}

Json DebugClient::requestFor(int id, const std::string &name, Json arguments) const
{
    return {{"seq", id}, {"type", "request"}, {"command", name}, {"arguments", std::move(arguments)}};
}

void DebugClient::receive(const Json &message)
{
    const Json &body = member(message, "body");
    if (member(message, "type") == "event")
        emit notified(stringOf(member(message, "event")), body);
    else if (member(message, "success") == true)
        answer(member(message, "request_seq"), body);
    else
        answer(member(message, "request_seq"), fail(ErrorCode::Refused, textOf(member(message, "message"))));
}

} // namespace es
