#include "themeswitch.h"

#include <QDBusConnection>
#include <QDBusPendingReply>
#include <QGuiApplication>
#include <QPalette>

namespace es {

using theme::Scheme;

namespace {

constexpr const char *portalService = "org.freedesktop.portal.Desktop";
constexpr const char *portalPath = "/org/freedesktop/portal/desktop";
constexpr const char *portalInterface = "org.freedesktop.portal.Settings";
constexpr const char *appearanceGroup = "org.freedesktop.appearance";
constexpr const char *schemeKey = "color-scheme";

int nearestZoom(int percent)
{
    return std::ranges::min(theme::zoomLevels, {},
                            [percent](int level) { return std::abs(level - percent); });
}

} // namespace

ThemeSwitch::ThemeSwitch(Settings &settings, QObject *parent)
    : QObject(parent),
      m_settings(settings),
      m_paletteScheme(QGuiApplication::palette().window().color().lightness() < 128 ? Scheme::Dark
                                                                                    : Scheme::Light)
{
    applyChoice();
    theme::setZoom(nearestZoom(settings.value("zoom", 100).toInt()));

    // Qt 6.4 has no colorScheme(), so the desktop portal is asked. Without an address, D-Bus would start a
    // bus.
    if (qEnvironmentVariableIsEmpty("DBUS_SESSION_BUS_ADDRESS"))
        return;
    QDBusConnection bus = QDBusConnection::sessionBus();
    bus.connect(portalService, portalPath, portalInterface, "SettingChanged", this,
                SLOT(onPortalSetting(QString, QString, QDBusVariant)));
    QDBusMessage read = QDBusMessage::createMethodCall(portalService, portalPath, portalInterface, "Read");
    read << QString(appearanceGroup) << QString(schemeKey);
    auto *call = new QDBusPendingCallWatcher(bus.asyncCall(read), this);
    connect(call, &QDBusPendingCallWatcher::finished, this, [this, call] {
        // Read wraps its value twice.
        if (const QDBusPendingReply<QDBusVariant> reply = *call; reply.isValid())
            onPortalSetting(appearanceGroup, schemeKey, reply.value().variant().value<QDBusVariant>());
        call->deleteLater();
    });
}

void ThemeSwitch::choose(std::optional<Scheme> scheme)
{
    m_settings.setValue("theme", !scheme ? "system" : *scheme == Scheme::Dark ? "dark" : "light");
    applyChoice();
}

std::optional<Scheme> ThemeSwitch::choice() const
{
    const QString name = m_settings.value("theme").toString().toLower();
    return name == "dark" ? Scheme::Dark : name == "light" ? std::optional(Scheme::Light) : std::nullopt;
}

void ThemeSwitch::setZoom(int percent)
{
    theme::setZoom(nearestZoom(percent));
    m_settings.setValue("zoom", theme::zoom());
}

void ThemeSwitch::zoomBy(int levels)
{
    const auto index =
        std::ranges::find(theme::zoomLevels, theme::zoom()) - theme::zoomLevels.begin() + levels;
    setZoom(theme::zoomLevels.at(std::clamp<qsizetype>(index, 0, std::ssize(theme::zoomLevels) - 1)));
}

void ThemeSwitch::onPortalSetting(const QString &group, const QString &key, const QDBusVariant &value)
{
    enum Preference { None, Dark, Light };
    if (group != appearanceGroup || key != schemeKey)
        return;
    const int preference = value.variant().toInt();
    m_portalScheme =
        preference == None ? std::nullopt : std::optional(preference == Dark ? Scheme::Dark : Scheme::Light);
    applyChoice();
}

void ThemeSwitch::applyChoice()
{
    const Scheme scheme = choice().value_or(m_portalScheme.value_or(m_paletteScheme));
    if (std::exchange(m_applied, scheme) != scheme)
        theme::apply(scheme);
}

} // namespace es
