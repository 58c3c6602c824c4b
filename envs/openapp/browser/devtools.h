#pragma once

#include "core/base/childprocess.h"
#include "core/base/json.h"
#include "core/base/mailbox.h"

#include <QThread>

#include <future>
#include <map>

namespace es::openapp {

using Clock = std::chrono::steady_clock;

/// The answer to a command, which may still be on its way.
class Reply
{
public:
    explicit Reply(std::future<std::string> text) : m_text(std::move(text)) {}

    bool arrivesBy(Clock::time_point deadline) const;
    /// Waits for the result. Throws PageFault on an error, and BrowserFault if the browser died or hangs.
    Json take();

private:
    std::future<std::string> m_text;
};

struct DevToolsEvent
{
    std::string method;
    Json params;
    /// Empty for an event of the browser itself.
    std::string session;
};

/// A Chromium process and its DevTools pipe, served by a thread of their own. Thread-safe.
class DevTools
{
public:
    /// Runs on the DevTools thread, and must not wait for a reply. The last event has the method `ended`.
    using Listener = std::function<void(const DevToolsEvent &)>;
    static constexpr const char *ended = "ended";

    DevTools(const Command &command, Listener listener);
    /// Blocks until the browser has exited.
    ~DevTools();
    Q_DISABLE_COPY_MOVE(DevTools)

    /// Commands reach the browser in the order in which they are sent.
    Reply send(std::string_view method, Json params = Json::object(), const std::string &session = {});
    /// Returns nullopt while the browser is running.
    std::optional<ProcessExit> exit() const;

private:
    struct Waiting
    {
        std::string session;
        std::promise<std::string> text;
    };

    void serve(const Command &command, std::promise<void> &serving);
    void receive(std::string_view message);
    /// Fails a session's pending commands, since the browser never answers for a crashed or closed page.
    void abandon(const std::string &session);
    void finish(const ProcessExit &exit);

    Listener m_listener;
    mutable std::mutex m_mutex;
    std::map<std::int64_t, Waiting> m_waiting;
    std::int64_t m_lastId = 0;
    std::optional<ProcessExit> m_exit;
    /// Use this only in work that is posted to `m_onThread`.
    ChildProcess *m_process = nullptr;
    Mailbox::Address m_onThread;
    std::unique_ptr<QThread> m_thread;
};

} // namespace es::openapp
