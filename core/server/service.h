#pragma once

#include "framesocket.h"
#include "http.h"
#include "monitor.h"
#include "serveroptions.h"
#include "watchablesession.h"

#include "core/base/mailbox.h"

namespace es {

/// What a Server serves: a native environment, or a Python app. The Server has checked each request's origin.
class Service
{
public:
    struct Setup
    {
        ServerOptions options;
        /// Called on whichever thread opened or closed a session.
        std::function<void(int)> countChanged;
        /// The server's own thread, and an object there whose children are destroyed when it ends.
        Mailbox::Address address;
        QObject *home = nullptr;
    };

    virtual ~Service() = default;

    // On the server's thread.
    /// Never throws.
    virtual void handle(const HttpRequest &request, Respond respond) = 0;
    /// Returns the refusal of a WebSocket at that path, or nothing.
    virtual std::optional<HttpResponse> checkSocketPath(const QString &path) const = 0;
    virtual void closeIdle(std::chrono::milliseconds idleTime) = 0;

    /// Runs on the socket's thread. The result, a child of `home`, deletes itself when the socket closes.
    virtual QObject *openSocket(UpgradedSocket &socket, const HttpRequest &request, QObject *home) = 0;

    // On any thread.
    virtual Monitor &monitor() = 0;
    virtual std::vector<SharedSession> sessions() const = 0;
    virtual SharedSession session(const std::string &id) const = 0;
    /// No session is made from now on.
    virtual void stopAdmitting() = 0;
    virtual bool isStopping() const = 0;
    /// Counts the sessions and requests that a stop would cut off. Some count for `time` after their last
    /// use.
    virtual int countUnfinished(std::chrono::milliseconds time) const = 0;
};

} // namespace es
