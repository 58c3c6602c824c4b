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

/// What a session's browser may ask for.
class Reach
{
public:
    /// `outsideApps` is empty for our own apps.
    Reach(const QUrl &outsideApps, QList<QUrl> allowedOrigins);

    const QUrl &apps() const { return m_apps; }
    bool isApps(const QUrl &url) const;
    /// What `goto` means by `text`, on the page `current`.
    QUrl resolve(const QString &text, const QUrl &current) const;
    /// Empty if it is allowed. A page may fetch for itself what the agent may not open.
    QString refusalOf(const QUrl &url, bool opensAsPage) const;
    /// The hosts that real connections may go to, as Chromium's list of those that bypass a proxy.
    QString directHosts() const;

private:
    QUrl m_apps;
    /// With the apps' own, if that is a real server.
    QList<QUrl> m_servers;
};

} // namespace es::openapp
