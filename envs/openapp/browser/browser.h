#pragma once

#include "browserprogram.h"
#include "devtools.h"

namespace es::openapp {

/// One Chromium, which hands each event to the context that it is about. Thread-safe.
class Browser
{
public:
    /// Returns the program's running browser, and starts one if there is none. Throws BrowserFault.
    static std::shared_ptr<Browser> shared(bool headless);

    Reply send(std::string_view method, Json params = Json::object(), const std::string &session = {})
    {
        return m_devTools.send(method, std::move(params), session);
    }

    /// `listener` gets the events of that context's pages. Each new page is paused until it is told to run.
    void listen(const std::string &context, DevTools::Listener listener);
    /// The listener is not running, and will not run again, once this returns.
    void forget(const std::string &context);
    /// If this browser no longer answers, makes shared() start a new one. Current users keep this one.
    void retireIfHung();

private:
    Browser(const Launch &launch, const QString &profile);
    static std::shared_ptr<Browser> start(Launch launch);
    void route(const DevToolsEvent &event);

    std::mutex m_mutex;
    std::map<std::string, DevTools::Listener> m_listeners;
    std::map<std::string, std::string> m_contextOfSession;
    std::atomic<bool> m_isRetired = false;
    /// Declared last, since its thread uses the other members.
    DevTools m_devTools;
};

} // namespace es::openapp
