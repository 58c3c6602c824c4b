#include "workerlink.h"

#include "core/base/platform.h"

#include <QtEndian>

#include <array>

namespace es {
namespace {

/// The payload's size, and the kind.
using LinkHead = std::array<char, sizeof(quint32) + 1>;

} // namespace

WorkerLink::WorkerLink(std::function<void(Kind, std::string_view)> received, std::function<void()> ended,
                       QObject *parent)
    : QObject(parent), m_received(std::move(received)), m_ended(std::move(ended))
{
    const auto end = [this] {
        if (m_ended)
            std::exchange(m_ended, {})();
    };
    connect(&m_socket, &QIODevice::readyRead, this, &WorkerLink::read);
    connect(&m_socket, &QLocalSocket::errorOccurred, this, end, Qt::QueuedConnection);
}

void WorkerLink::open(const QString &name)
{
    m_socket.setSocketOptions(QLocalSocket::AbstractNamespaceOption);
    m_socket.connectToServer(name);
}

void WorkerLink::send(Kind kind, std::string_view payload)
{
    if (m_socket.state() != QLocalSocket::ConnectedState)
        return;
    LinkHead head;
    qToLittleEndian(static_cast<quint32>(payload.size()), head.data());
    head.back() = static_cast<char>(kind);
    // Most frames need no buffer. If the worker has gone, the next read says so.
    const qint64 sent = m_socket.bytesToWrite() > 0 ? 0
                                                    : platform::sendSome(m_socket.socketDescriptor(),
                                                                         {head.data(), head.size()}, payload);
    if (sent >= 0 && sent < std::ssize(head) + std::ssize(payload))
        m_socket.write(QByteArray(head.data(), head.size()).append(QByteArrayView(payload)).mid(sent));
}

void WorkerLink::read()
{
    LinkHead head;
    while (m_socket.isOpen() && m_socket.peek(head.data(), head.size()) == std::ssize(head)) {
        const qint64 size = std::ssize(head) + qFromLittleEndian<quint32>(head.data());
        if (m_socket.bytesAvailable() < size)
            return;
        const QByteArray frame = m_socket.read(size);
        m_received(static_cast<Kind>(head.back()), {frame.begin() + head.size(), frame.end()});
    }
}

} // namespace es
