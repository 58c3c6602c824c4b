#pragma once

#include "settings.h"

#include "envs/openapp/apps/apps.h"
#include "envs/openapp/browser/pageactions.h"
#include "envs/openapp/browser/pageview.h"

namespace es::openapp {

struct WebAction
{
    QString type;
    /// Whichever of bid, text, value, url and direction the action gave.
    QMap<QString, QString> fields = {};
    bool asksForPicture = false;
};

struct Outcome
{
    Json observation;
    Json metadata;
    double reward = 0.0;
    bool done = false;
};

/// The rules of one episode: its apps, its part of the browser, its task and its rewards.
class WebEpisode
{
public:
    /// Opens the start page. Throws a Fault if it cannot.
    WebEpisode(std::shared_ptr<Browser> browser, const Settings &settings, EpisodeSettings chosen,
               std::uint64_t seed);

    /// Returns the outcome of the reset.
    Outcome opening() const { return outcome(0.0, {}); }
    /// Plays one action. Any failure is reported in the outcome.
    Outcome step(const WebAction &action);
    Json state() const;

private:
    WebResponse answer(const WebRequest &request);
    /// Returns why the action failed, or an empty string on success.
    QString perform(const WebAction &action);
    void look(bool withPicture);
    Outcome outcome(double reward, const QString &error) const;

    const EpisodeSettings m_chosen;
    /// The browser's thread uses the apps too. m_apps is null when another server hosts them.
    std::mutex m_appsMutex;
    const std::unique_ptr<Apps> m_apps;
    const QDate m_today;
    Context m_context;
    PageActions m_actions{m_context};

    PageView m_view;
    Json m_appState;
    std::optional<Goal> m_goal;
    Verdict m_verdict;
    std::int64_t m_steps = 0;
    /// The reward so far in tenths, so that the sum has no rounding errors.
    std::int64_t m_tenths = 0;
    bool m_hasCrashed = false;
};

} // namespace es::openapp
