#pragma once

#include <QList>
#include <QUrl>

namespace es::openapp {

/// Where OpenEnv's examples expect the apps, and where ours appear to be.
inline constexpr const char *usualAppsOrigin = "http://localhost:5001";

/// The routes from which another server's `app_state` is read, by key.
inline constexpr std::array<std::pair<const char *, const char *>, 6> stateRoutes{{
    {"todo", "/todo_all"},
    {"calendar", "/calendar_all"},
    {"messenger", "/messages_all"},
    {"map", "/maps/landmarks"},
    {"codeeditor", "/codeeditor_all"},
    {"online_shop", "/onlineshop_all"},
}};

/// Decides which URLs a session's browser may request.
class Reach
{
public:
    /// `outsideApps` is empty for our own apps.
    Reach(const QUrl &outsideApps, QList<QUrl> allowedOrigins);

    const QUrl &apps() const { return m_apps; }
    bool isApps(const QUrl &url) const;
    /// Resolves the `text` of a `goto` action to a URL, relative to the page `current`.
    QUrl resolve(const QString &text, const QUrl &current) const;
    /// Returns why `url` is blocked, or an empty string. A page may fetch URLs that the agent may not open.
    QString refusalOf(const QUrl &url, bool opensAsPage) const;
    /// The hosts that real connections may go to, as Chromium's list of those that bypass a proxy.
    QString directHosts() const;

private:
    QUrl m_apps;
    /// The allowed origins, plus the apps' origin if that is a real server.
    QList<QUrl> m_servers;
};

} // namespace es::openapp
