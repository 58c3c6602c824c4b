#pragma once

#include "core/base/json.h"
#include "core/base/owned.h"
#include "core/base/task.h"

#include <QIODevice>

#include <map>

namespace es {

/// Cuts the next message off the start of `unread`. Gives nothing if it has not arrived whole yet.
Result<std::optional<Json>> takeFramedMessage(QByteArray &unread);

/// JSON messages that each follow a Content-Length header, and the requests that wait for an answer. The
/// debug adapter and language server protocols share this much.
class MessageStream : public QObject
{
    Q_OBJECT

public:
    static constexpr qint64 longestMessage = 64 * limits::mebibyte;

    /// `done` is called once, unless this object is destroyed first.
    void request(const std::string &name, Json arguments, Callback<Json> done = {});
    Task<Json> ask(std::string name, Json arguments);

signals:
    /// Emitted once. Every request has failed by then.
    void ended(const es::Error &reason);

protected:
    using QObject::QObject;

    virtual Json requestFor(int id, const std::string &name, Json arguments) const = 0;
    virtual void receive(const Json &message) = 0;

    void open(QIODevice *device);
    void send(const Json &message);
    void answer(const Json &id, Result<Json> result);
    void end(const Error &reason);

private:
    void read();

    QIODevice *m_device = nullptr;
    QByteArray m_unread;
    int m_lastId = 0;
    std::map<int, Callback<Json>> m_waiting;
    std::optional<Error> m_ending;
    const std::stop_token m_lifetime = lifetimeOf(this);
};

} // namespace es
