#pragma once

#include "envundertesthost.h"

#include "core/base/mailbox.h"

#include <QTemporaryDir>

#include <condition_variable>
#include <stop_token>

namespace es {

/// The environment under test, for the thread that the checks run on. Each call hands over to the
/// EnvUnderTestHost and waits, so that a check reads from top to bottom. After a stop, each fails at once.
class EnvUnderTest
{
public:
    using Copy = EnvUnderTestHost::Copy;

    /// A script of resources/launcher/envstudio_check that has been started.
    struct Script
    {
        int tool = 0;
        std::shared_ptr<QTemporaryDir> folder;
    };

    EnvUnderTest(EnvUnderTestHost *host, Mailbox::Address address, std::stop_token stop)
        : m_host(host), m_address(std::move(address)), m_stop(std::move(stop))
    {
    }

    /// Calls `begin(host, arguments..., done)` on the host's thread, and waits for `done`. That call may come
    /// after this has returned, so `begin` must hold what it uses.
    template<typename T, typename Begin, typename... Arguments>
    Result<T> ask(Begin begin, Arguments... arguments) const
    {
        struct Slot
        {
            std::mutex mutex;
            std::condition_variable_any filled;
            std::optional<Result<T>> result;
        };
        const auto slot = std::make_shared<Slot>();
        const Callback<T> done = [slot](Result<T> result) {
            const std::scoped_lock lock(slot->mutex);
            slot->result = std::move(result);
            slot->filled.notify_one();
        };
        tell([=](EnvUnderTestHost &host) { std::invoke(begin, host, arguments..., done); });
        std::unique_lock lock(slot->mutex);
        if (!slot->filled.wait(lock, m_stop, [&] { return slot->result.has_value(); }))
            return cancelled();
        return std::move(*slot->result);
    }

    /// Runs `work` on the host's thread, without waiting for it.
    void tell(std::function<void(EnvUnderTestHost &)> work) const;
    const std::stop_token &stop() const { return m_stop; }

    /// `python` holds the interpreter, its flags and its process environment.
    Result<Script> startScript(Command python, const QString &name, const Json &request) const;
    Result<Json> finishScript(const Script &script, const Json &input,
                              std::chrono::milliseconds timeout) const;

private:
    EnvUnderTestHost *m_host;
    Mailbox::Address m_address;
    std::stop_token m_stop;
};

} // namespace es
