#include "browser.h"

#include "faults.h"

#include "core/base/platform.h"
#include "core/base/text.h"

#include <QDir>
#include <QRegularExpression>
#include <QTemporaryDir>

namespace es::openapp {
namespace {

QString newProfile()
{
    QTemporaryDir folder(QDir::tempPath() + "/envstudio-browser-XXXXXX");
    if (!folder.isValid())
        throw BrowserFault(
            compose("Chromium needs a folder in %1: %2", QDir::tempPath(), folder.errorString()));
    folder.setAutoRemove(false);
    return folder.path();
}

bool lacksSandbox(const ProcessExit &exit)
{
    static const QRegularExpression complaint("no usable sandbox|SUID sandbox|new namespace|credentials\\.cc",
                                              QRegularExpression::CaseInsensitiveOption);
    return exit.output.join('\n').contains(complaint);
}

QString whyItEnded(const Launch &launch, const ProcessExit &exit)
{
    if (launch.sandboxed && lacksSandbox(exit)) {
        return "Chromium cannot make its sandbox on this system. Install the package chromium-sandbox, or "
               "allow user namespaces.";
    }
    if (!launch.headless && exit.output.join('\n').contains("DISPLAY"))
        return "Chromium cannot open a window, since there is no display. Set headless to true.";
    const QStringList printed = exit.output + exit.errors;
    const QStringList lastWords = printed.last(std::min<qsizetype>(3, printed.size()));
    return compose("%1 ended with code %2 before it answered as Chromium does. %3", launch.program, exit.code,
                   shortened(lastWords.join(' '), 600))
        .trimmed();
}

} // namespace

Browser::Browser(const Launch &launch, const QString &profile)
    : m_devTools(browserCommand(launch, profile), std::bind_front(&Browser::route, this))
{
}

std::shared_ptr<Browser> Browser::shared(bool headless)
{
    static std::mutex mutex;
    static std::map<std::pair<QString, bool>, std::weak_ptr<Browser>> running;

    const Result<QString> program = findBrowser(headless);
    if (!program)
        throw BrowserFault(program.error().message + ' ' + program.error().hint);
    const std::scoped_lock lock(mutex);
    std::weak_ptr<Browser> &known = running[{*program, headless}];
    std::shared_ptr<Browser> browser = known.lock();
    if (!browser || browser->m_isRetired || browser->m_devTools.exit()) {
        // Chromium refuses to run as root with its sandbox.
        browser = start({*program, headless, !platform::isRoot()});
        known = browser;
    }
    return browser;
}

std::shared_ptr<Browser> Browser::start(Launch launch)
{
    std::shared_ptr<Browser> browser(new Browser(launch, newProfile()));
    try {
        browser
            ->send("Target.setAutoAttach", {{"autoAttach", true},
                                            {"waitForDebuggerOnStart", true},
                                            {"flatten", true},
                                            {"filter", Json::array({{{"type", "page"}}})}})
            .take();
        return browser;
    } catch (const BrowserFault &fault) {
        const std::optional<ProcessExit> exit = browser->m_devTools.exit();
        if (!exit)
            throw BrowserFault(compose("%1 did not start. %2", launch.program, fault.what()));
        if (!launch.sandboxed || !lacksSandbox(*exit) || !platform::isInContainer())
            throw BrowserFault(whyItEnded(launch, *exit));
    }
    launch.sandboxed = false;
    return start(launch);
}

void Browser::listen(const std::string &context, DevTools::Listener listener)
{
    const std::scoped_lock lock(m_mutex);
    m_listeners[context] = std::move(listener);
}

void Browser::forget(const std::string &context)
{
    const std::scoped_lock lock(m_mutex);
    m_listeners.erase(context);
}

void Browser::retireIfHung()
{
    if (!m_isRetired && !send("Browser.getVersion").arrivesBy(Clock::now() + std::chrono::seconds(5)))
        m_isRetired = true;
}

void Browser::route(const DevToolsEvent &event)
{
    const std::scoped_lock lock(m_mutex);
    if (event.method == DevTools::ended) {
        for (const auto &[context, listener] : m_listeners)
            listener(event);
        return;
    }
    const std::string session =
        event.session.empty() ? stringOf(member(event.params, "sessionId")) : event.session;
    if (event.method == "Target.attachedToTarget")
        m_contextOfSession[session] =
            stringOf(member(member(event.params, "targetInfo"), "browserContextId"));
    const auto context = m_contextOfSession.find(session);
    if (context == m_contextOfSession.end())
        return;
    if (const auto listener = m_listeners.find(context->second); listener != m_listeners.end())
        listener->second(event);
    if (event.method == "Target.detachedFromTarget")
        m_contextOfSession.erase(context);
}

} // namespace es::openapp
