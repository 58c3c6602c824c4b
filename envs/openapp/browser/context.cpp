#include "context.h"

#include "faults.h"
#include "page.h"

#include "core/base/text.h"

namespace es::openapp {
namespace {

constexpr std::size_t mostTabs = 16;
constexpr const char *blankPage = "about:blank";

QByteArray bodyOf(const Json &request)
{
    QByteArray body;
    for (const Json &entry : member(request, "postDataEntries"))
        body += QByteArray::fromBase64(QByteArray::fromStdString(stringOf(member(entry, "bytes"))));
    return body;
}

/// Pages open these for themselves, and they reach no server.
bool isMadeInPage(const QUrl &url)
{
    return QStringList{"about", "blob", "javascript"}.contains(url.scheme());
}

} // namespace

Context::Context(std::shared_ptr<Browser> browser, Reach reach, Site site)
    : m_browser(std::move(browser)), m_reach(std::move(reach)), m_site(std::move(site))
{
    // The proxy stops what no event announces, such as WebSockets and workers' requests.
    const Json options{{"proxyServer", deadEndProxy},
                       {"proxyBypassList", m_reach.directHosts().toStdString()}};
    m_id =
        stringOf(member(m_browser->send("Target.createBrowserContext", options).take(), "browserContextId"));
    m_browser->listen(m_id, std::bind_front(&Context::handle, this));
    m_browser->send("Browser.setDownloadBehavior", {{"behavior", "deny"}, {"browserContextId", m_id}});
    try {
        openTab();
    } catch (const Fault &) {
        close();
        throw;
    }
}

Context::~Context()
{
    close();
}

void Context::close()
{
    m_browser->forget(m_id);
    m_browser->send("Target.disposeBrowserContext", {{"browserContextId", m_id}});
}

void Context::openTab()
{
    m_browser->send("Target.createTarget", {{"url", blankPage}, {"browserContextId", m_id}}).take();
    std::unique_lock lock(m_mutex);
    if (m_tabs.empty())
        throw BrowserFault("The browser opens no tab.");
    // Its process takes commands in order. A navigation could overtake those that make it report its pages.
    Reply ready = m_browser->send("Page.getFrameTree", Json::object(), m_tabs.back().session);
    lock.unlock();
    ready.take();
}

Tab Context::activeTab()
{
    std::unique_lock lock(m_mutex);
    throwIfLost();
    while (m_tabs.empty()) {
        lock.unlock();
        openTab();
        lock.lock();
    }
    return m_tabs.back();
}

/// A tab that a page has opened may show its first page before it has been told to report them.
void Context::catchUpWithBlankTabs()
{
    std::unique_lock lock(m_mutex);
    for (const Tab &seen : std::vector(m_tabs)) {
        if (seen.url != blankPage)
            continue;
        lock.unlock();
        const Json history =
            m_browser->send("Page.getNavigationHistory", Json::object(), seen.session).take();
        lock.lock();
        const auto tab = std::ranges::find(m_tabs, seen.session, &Tab::session);
        const Json &entries = member(history, "entries");
        const QString shown = entries.empty() ? QString() : textOf(member(entries.back(), "url"));
        if (tab != m_tabs.end() && tab->url == blankPage && !shown.isEmpty())
            tab->url = shown;
    }
}

QStringList Context::urls()
{
    catchUpWithBlankTabs();
    const std::scoped_lock lock(m_mutex);
    return mapped(m_tabs, &Tab::url);
}

bool Context::waitUntil(Clock::time_point deadline, const std::function<bool(const Tab &)> &condition)
{
    std::unique_lock lock(m_mutex);
    const bool holds = m_changed.wait_until(
        lock, deadline, [&] { return !m_loss.isEmpty() || m_tabs.empty() || condition(m_tabs.back()); });
    throwIfLost();
    return holds;
}

void Context::beginAction()
{
    const std::scoped_lock lock(m_mutex);
    throwIfLost();
    m_refusal.clear();
    for (Tab &tab : m_tabs)
        tab.awaited.clear();
}

QString Context::refusal() const
{
    const std::scoped_lock lock(m_mutex);
    return m_refusal;
}

void Context::throwIfLost() const
{
    if (!m_loss.isEmpty())
        throw BrowserFault(m_loss);
}

void Context::handle(const DevToolsEvent &event)
{
    const std::scoped_lock lock(m_mutex);
    if (event.method == DevTools::ended) {
        m_loss = "The browser has crashed.";
    } else if (event.method == "Target.attachedToTarget") {
        adopt(event.params);
    } else if (event.method == "Target.detachedFromTarget") {
        std::erase_if(m_tabs, [&](const Tab &tab) {
            return tab.session == stringOf(member(event.params, "sessionId"));
        });
    } else if (const auto tab = std::ranges::find(m_tabs, event.session, &Tab::session);
               tab != m_tabs.end()) {
        follow(*tab, event);
    }
    m_changed.notify_all();
}

void Context::adopt(const Json &attached)
{
    Tab &tab = m_tabs.emplace_back(Tab{stringOf(member(attached, "sessionId")),
                                       stringOf(member(member(attached, "targetInfo"), "targetId"))});
    const auto send = [&](std::string_view method, Json params = Json::object()) {
        m_browser->send(method, std::move(params), tab.session);
    };
    send("Fetch.enable");
    send("Page.enable");
    send("Page.setInterceptFileChooserDialog", {{"enabled", true}});
    send("Page.addScriptToEvaluateOnNewDocument", {{"source", pageScript("timers.js")}});
    send("Network.enable", {{"maxTotalBufferSize", 0}, {"maxResourceBufferSize", 0}});
    send("Network.setBypassServiceWorker", {{"bypass", true}});
    send("Emulation.setFocusEmulationEnabled", {{"enabled", true}});
    send("Emulation.setDeviceMetricsOverride",
         {{"width", viewportWidth}, {"height", viewportHeight}, {"deviceScaleFactor", 1}, {"mobile", false}});
    send("Runtime.runIfWaitingForDebugger");

    const QUrl announced = std::exchange(m_announced, {});
    const bool opensPage = !announced.isEmpty() && !isMadeInPage(announced);
    if (m_tabs.size() > mostTabs)
        refuse(tab, compose("No more than %1 tabs can be open.", mostTabs));
    else if (const QString reason = opensPage ? m_reach.refusalOf(announced, true) : QString();
             !reason.isEmpty())
        refuse(tab, reason);
    else if (opensPage)
        tab.awaited.insert(tab.target);
}

void Context::follow(Tab &tab, const DevToolsEvent &event)
{
    const auto text = [&](std::string_view key) { return stringOf(member(event.params, key)); };
    const auto begin = [&](std::set<std::string> &running, const std::string &id) {
        running.insert(id);
        ++tab.activity;
    };
    const std::string &method = event.method;
    if (method == "Fetch.requestPaused") {
        decide(tab, event.params);
    } else if (method == "Network.requestWillBeSent") {
        // A document's frame tells when it has loaded, and the others are meant never to end.
        if (!QStringList{"Document", "EventSource", "Media", "Ping"}.contains(toQString(text("type"))))
            begin(tab.awaited, text("requestId"));
    } else if (method == "Network.loadingFinished" || method == "Network.loadingFailed") {
        tab.awaited.erase(text("requestId"));
    } else if (method == "Page.frameRequestedNavigation" && text("disposition") == "currentTab") {
        const QUrl url(toQString(text("url")));
        if (url.scheme().startsWith("http"))
            begin(tab.awaited, text("frameId"));
        else if (text("frameId") == tab.target && !isMadeInPage(url))
            m_refusal = m_reach.refusalOf(url, true);
    } else if (method == "Page.frameStartedLoading") {
        tab.awaited.erase(text("frameId"));
        begin(tab.loadingFrames, text("frameId"));
    } else if (method == "Page.frameStoppedLoading" || method == "Page.frameDetached") {
        tab.awaited.erase(text("frameId"));
        tab.loadingFrames.erase(text("frameId"));
    } else if (method == "Page.frameNavigated") {
        if (const Json &frame = member(event.params, "frame"); stringOf(member(frame, "id")) == tab.target) {
            tab.url = hasMember(frame, "unreachableUrl")
                          ? textOf(member(frame, "unreachableUrl"))
                          : textOf(member(frame, "url")) + textOf(member(frame, "urlFragment"));
            // What the old page had begun ends without a word.
            tab.awaited.clear();
            tab.loadingFrames.clear();
            begin(tab.loadingFrames, tab.target);
        }
    } else if (method == "Page.navigatedWithinDocument") {
        tab.awaited.erase(text("frameId"));
        if (text("frameId") == tab.target)
            tab.url = toQString(text("url"));
    } else if (method == "Page.windowOpen") {
        m_announced = QUrl(toQString(text("url")));
    } else if (method == "Page.javascriptDialogOpening") {
        m_browser->send("Page.handleJavaScriptDialog",
                        {{"accept", true}, {"promptText", text("defaultPrompt")}}, tab.session);
    } else if (method == "Inspector.targetCrashed") {
        m_loss = "The browser's page has crashed.";
    }
}

void Context::decide(Tab &tab, const Json &paused)
{
    const Json &id = member(paused, "requestId");
    const QUrl url(textOf(member(member(paused, "request"), "url")));
    const bool isPage = member(paused, "resourceType") == "Document";
    if (const QString reason = m_reach.refusalOf(url, isPage); !reason.isEmpty()) {
        // Any other reason would replace the page with Chromium's own about the error.
        m_browser->send("Fetch.failRequest", {{"requestId", id}, {"errorReason", "Aborted"}}, tab.session);
        if (isPage && stringOf(member(paused, "frameId")) == tab.target)
            refuse(tab, reason);
    } else if (m_site && m_reach.isApps(url)) {
        fulfil(tab, paused);
    } else {
        m_browser->send("Fetch.continueRequest", {{"requestId", id}}, tab.session);
    }
}

void Context::fulfil(const Tab &tab, const Json &paused)
{
    const Json &request = member(paused, "request");
    const WebResponse response = m_site({QByteArray::fromStdString(stringOf(member(request, "method"))),
                                         QUrl(textOf(member(request, "url"))), bodyOf(request)});
    Json headers = Json::array();
    for (const auto &[name, value] : response.headers)
        headers.push_back({{"name", name.toStdString()}, {"value", value.toStdString()}});
    m_browser->send("Fetch.fulfillRequest",
                    {{"requestId", member(paused, "requestId")},
                     {"responseCode", response.status},
                     // Chromium knows none for some codes, and then refuses the answer.
                     {"responsePhrase", "Answered"},
                     {"responseHeaders", std::move(headers)},
                     {"body", response.body.toBase64().toStdString()}},
                    tab.session);
}

void Context::refuse(Tab &tab, const QString &reason)
{
    m_refusal = reason;
    // A tab that was opened for the refused page would take the place of the one that the agent was on.
    if (m_tabs.size() > 1 && tab.url == blankPage) {
        tab.awaited.insert("its closing");
        m_browser->send("Target.closeTarget", {{"targetId", tab.target}});
    }
}

} // namespace es::openapp
