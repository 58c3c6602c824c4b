#pragma once

#include "browser.h"
#include "reach.h"
#include "tab.h"

#include "envs/openapp/apps/apps.h"

#include <condition_variable>

namespace es::openapp {

inline constexpr int viewportWidth = 1024;
inline constexpr int viewportHeight = 768;

/// One episode's part of the browser, with cookies, storage and tabs of its own. It follows its tabs by their
/// events, and decides on each of their requests. Throws PageFault and BrowserFault.
class Context
{
public:
    /// Answers in place of a server. It is called on the browser's thread.
    using Site = std::function<WebResponse(const WebRequest &)>;

    /// Opens one blank tab. Without a `site`, the apps' requests go to the network.
    Context(std::shared_ptr<Browser> browser, Reach reach, Site site);
    ~Context();
    Q_DISABLE_COPY_MOVE(Context)

    Browser &browser() const { return *m_browser; }
    const Reach &reach() const { return m_reach; }
    /// Returns the newest tab. Opens a blank one if the last tab has closed.
    Tab activeTab();
    /// Returns the tabs' URLs, in the order in which the tabs were opened.
    QStringList urls();

    /// Waits until `condition` holds for the active tab, and returns false if the deadline came first.
    bool waitUntil(Clock::time_point deadline, const std::function<bool(const Tab &)> &condition);
    /// Stops waiting for what is already on its way, such as a request that a server holds open.
    void beginAction();
    /// Why a page was blocked since beginAction(). Empty if none was.
    QString refusal() const;

private:
    void close();
    void openTab();
    void catchUpWithBlankTabs();
    void throwIfLost() const;

    // These run on the browser's thread, with the mutex held.
    void handle(const DevToolsEvent &event);
    void adopt(const Json &attached);
    void follow(Tab &tab, const DevToolsEvent &event);
    void decide(Tab &tab, const Json &paused);
    void fulfil(const Tab &tab, const Json &paused);
    void refuse(Tab &tab, const QString &reason);

    const std::shared_ptr<Browser> m_browser;
    const Reach m_reach;
    const Site m_site;
    std::string m_id;

    mutable std::mutex m_mutex;
    std::condition_variable m_changed;
    std::vector<Tab> m_tabs;
    /// The URL of the tab that is about to open.
    QUrl m_announced;
    QString m_refusal;
    /// Why this context can no longer be used. Empty while it works.
    QString m_loss;
};

} // namespace es::openapp
