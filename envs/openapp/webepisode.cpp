#include "webepisode.h"

#include "description.h"
#include "outsideapps.h"

#include "core/base/text.h"
#include "envs/openapp/browser/faults.h"
#include "envs/openapp/browser/settling.h"

namespace es::openapp {
namespace {

constexpr int failureTenths = -1;
constexpr int goalTenths = 10;

void act(PageActions &actions, const WebAction &action)
{
    const auto field = [&](const char *name) {
        if (!action.fields.contains(name))
            throw PageFault(compose("It needs the field \"%1\".", name));
        return action.fields[name];
    };
    if (action.type == "click")
        return actions.click(field("bid"));
    if (action.type == "goto")
        return actions.goTo(field("url"));
    if (action.type == "scroll")
        return actions.scroll(field("direction"));
    if (action.type == "send_keys")
        return actions.sendKeys(field("text"));
    if (action.type == "noop")
        return;
    const QString bid = field("bid");
    if (action.type == "fill")
        actions.fill(bid, field("text"));
    else
        actions.selectOption(bid, field("value"));
}

} // namespace

WebEpisode::WebEpisode(std::shared_ptr<Browser> browser, const Settings &settings, EpisodeSettings chosen,
                       std::uint64_t seed)
    : m_chosen(std::move(chosen)),
      m_apps(settings.openappsUrl.isEmpty() ? std::make_unique<Apps>(seed, m_chosen.appsConfig) : nullptr),
      m_today(m_apps ? m_apps->today() : QDate::currentDate()),
      m_context(std::move(browser), Reach(settings.openappsUrl, settings.allowedOrigins),
                m_apps ? Context::Site(std::bind_front(&WebEpisode::answer, this)) : nullptr)
{
    try {
        m_actions.goTo(m_context.reach().apps().toString());
    } catch (const PageFault &fault) {
        throw PageFault(compose("The apps do not open. %1%2", fault.what(),
                                m_apps ? "" : " Start that server, or unset OPENAPPS_URL or openapps_url."));
    }
    settle(m_context);
    look(m_chosen.screenshot);

    if (const auto task = std::ranges::find(settings.tasks, m_chosen.taskName, &Task::name);
        task != settings.tasks.end()) {
        Result<Goal> goal =
            Goal::pose(*task, {m_appState, m_apps ? Apps::places() : Json::array(), m_today}, seed);
        if (!goal)
            throw Fault((goal.error().summary() + ' ' + goal.error().hint).trimmed());
        m_goal = std::move(*goal);
    }
}

WebResponse WebEpisode::answer(const WebRequest &request)
{
    const std::scoped_lock lock(m_appsMutex);
    return m_apps->answer(request);
}

Outcome WebEpisode::step(const WebAction &action)
{
    ++m_steps;
    QString error;
    try {
        error = perform(action);
        look(m_chosen.screenshot || action.asksForPicture);
    } catch (const Fault &fault) {
        m_hasCrashed = true;
        m_view = {};
        m_context.browser().retireIfHung();
        // No reward either way, since the agent is not to blame.
        return outcome(0.0, fault.what() + QString(" The episode is over, and a reset starts a new one."));
    }
    if (m_goal)
        m_verdict = m_goal->judge(m_appState, QUrl(m_view.urls.last()).path());
    const int tenths = m_verdict.kind == Verdict::Kind::Reached ? goalTenths
                       : error.isEmpty()                        ? 0
                                                                : failureTenths;
    m_tenths += tenths;
    return outcome(tenths / 10.0, error);
}

QString WebEpisode::perform(const WebAction &action)
{
    m_context.beginAction();
    if (!actionTypes().contains(action.type)) {
        return compose("Unknown action type: %1. The types are %2.", shortened(action.type, 60),
                       actionTypes().join(", "));
    }
    QString reason;
    try {
        act(m_actions, action);
    } catch (const PageFault &fault) {
        reason = fault.what();
    }
    if (!settle(m_context) && reason.isEmpty())
        reason = compose("The page did not load within %1 s.", loadTime.count());
    // A page may try an address by itself, and a noop is not to blame for that.
    if (reason.isEmpty() && action.type != "noop")
        reason = m_context.refusal();
    const QString verb = action.type.left(1).toUpper() + action.type.mid(1).replace('_', ' ');
    return reason.isEmpty() ? reason : compose("%1 failed: %2", verb, reason);
}

void WebEpisode::look(bool withPicture)
{
    m_view = PageView::of(m_context, withPicture);
    const std::scoped_lock lock(m_appsMutex);
    m_appState = m_apps ? m_apps->state() : readOutsideState(m_context.reach().apps());
}

Outcome WebEpisode::outcome(double reward, const QString &error) const
{
    Json task;
    if (m_goal) {
        task = {
            {"task_name", m_chosen.taskName.toStdString()},
            {"goal", m_goal->text().toStdString()},
            {"status", std::array{"open", "reached", "failed"}.at(static_cast<std::size_t>(m_verdict.kind))}};
        if (m_verdict.kind == Verdict::Kind::Failed)
            task["reason"] = m_verdict.reason.toStdString();
    }
    const bool isDecided = m_verdict.kind != Verdict::Kind::Open;
    Outcome result{
        .observation = {{"html", m_view.html},
                        {"url", m_view.urls.last().toStdString()},
                        {"open_pages_urls", jsonList(m_view.urls)},
                        {"active_page_index", m_view.urls.size() - 1},
                        {"screenshot", m_view.picture},
                        {"axtree_txt", m_view.tree.toStdString()},
                        {"app_state", m_appState},
                        {"task_info", std::move(task)},
                        {"last_action_error", error.isEmpty() ? Json() : Json(error.toStdString())}},
        .metadata = {{"cumulative_reward", static_cast<double>(m_tenths) / 10.0}},
        .reward = reward,
        .done = isDecided || m_hasCrashed || m_steps >= m_chosen.maxSteps};
    if (result.done && !isDecided)
        result.metadata["truncated"] = true;
    if (m_hasCrashed)
        result.metadata["error"] = error.toStdString();
    if (!m_view.elements.is_null())
        result.metadata["elements"] = m_view.elements;
    return result;
}

Json WebEpisode::state() const
{
    return {{"task_name", m_goal ? Json(m_chosen.taskName.toStdString()) : Json()},
            {"today", m_today.toString(Qt::ISODate).toStdString()}};
}

} // namespace es::openapp
