#pragma once

#include <QLocalSocket>

#include <functional>
#include <string_view>

namespace es {

/// The socket over which one WebSocket is passed to a Python worker. The launcher's link.py is the other end,
/// and explains the kinds of frame.
class WorkerLink : public QObject
{
public:
    enum class Kind : char {
        Open = 'O',
        Play = 'P',
        PlayWithReceipt = 'W',
        Receipt = 'R',
        Accept = 'A',
        Deny = 'D',
        Text = 'T',
        Binary = 'B',
        Close = 'C',
    };

    /// `ended` is called once, after the last frame. Neither callback may destroy the link.
    WorkerLink(std::function<void(Kind, std::string_view)> received, std::function<void()> ended,
               QObject *parent);
    ~WorkerLink() override { m_socket.disconnect(this); }

    /// `name` is that of an abstract Unix socket.
    void open(const QString &name);
    void send(Kind kind, std::string_view payload);
    qint64 unsentBytes() const { return m_socket.bytesToWrite(); }

private:
    void read();

    const std::function<void(Kind, std::string_view)> m_received;
    std::function<void()> m_ended;
    QLocalSocket m_socket{this};
};

} // namespace es
