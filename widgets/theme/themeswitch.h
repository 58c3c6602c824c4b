#pragma once

#include "theme.h"

#include "core/studio/settings.h"

#include <QDBusVariant>

namespace es {

/// Applies the theme that the user chose or, by default, the one that the desktop prefers.
class ThemeSwitch : public QObject
{
    Q_OBJECT

public:
    /// Must be made before any theme is applied, since it reads the desktop's own palette.
    explicit ThemeSwitch(Settings &settings, QObject *parent = nullptr);

    /// An empty `scheme` follows the desktop's preference.
    void choose(std::optional<theme::Scheme> scheme);
    std::optional<theme::Scheme> choice() const;
    /// Takes the nearest of theme::zoomLevels, and remembers it.
    void setZoom(int percent);
    /// `levels` is positive to enlarge.
    void zoomBy(int levels);

private slots:
    void onPortalSetting(const QString &group, const QString &key, const QDBusVariant &value);

private:
    void applyChoice();

    Settings &m_settings;
    const theme::Scheme m_paletteScheme;
    std::optional<theme::Scheme> m_portalScheme;
    std::optional<theme::Scheme> m_applied;
};

} // namespace es
