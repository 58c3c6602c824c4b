#pragma once

#include "core/base/delay.h"
#include "core/base/result.h"

#include <QDateTime>
#include <QSettings>

#include <optional>

namespace es {

inline constexpr int settingsFormatVersion = 1;

/// What the studio remembers between runs, in one INI file.
class Settings : public QObject
{
    Q_OBJECT

public:
    /// The default file, in the XDG configuration folder.
    static QString defaultPath();
    /// The key of a setting that is stored per `owner`, a path or a target. The owner is hashed, since
    /// QSettings reads slashes as groups.
    static QString keyFor(const char *group, const QString &owner, const char *name);
    explicit Settings(const QString &path);

    /// Set if the file cannot be written, or is from a newer release and so is left alone. Changes then last
    /// until exit.
    const std::optional<Error> &problem() const { return m_problem; }

    /// When the file was last written before this run. Invalid if there was none.
    const QDateTime &lastWritten() const { return m_lastWritten; }
    bool hasGroup(const QString &group) const { return m_file.childGroups().contains(group); }

    QVariant value(const QString &key, const QVariant &fallback = {}) const;
    void setValue(const QString &key, const QVariant &value);

    /// The latest first.
    QStringList recentTargets() const;
    void addRecentTarget(const QString &target);
    void removeRecentTarget(const QString &target);

    /// Where the last project was created, or else the home folder.
    QString projectsFolder() const;
    void setProjectsFolder(const QString &folder);

signals:
    /// Emitted at most once.
    void writingFailed(const es::Error &error);

private:
    void write();

    const QDateTime m_lastWritten;
    QSettings m_file;
    Delay m_writing{this, &Settings::write};
    bool m_isNewer = false;
    std::optional<Error> m_problem;
    QVariantHash m_unsaved;
};

} // namespace es
