#include "settings.h"

#include "core/base/text.h"
#include "core/base/userfolders.h"

#include <QDir>
#include <QStandardPaths>

namespace es {

QString Settings::defaultPath()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation)
           + "/envstudio/settings.ini";
}

QString Settings::keyFor(const char *group, const QString &owner, const char *name)
{
    return compose("%1/%2/%3", group, shortHash(owner.toUtf8()), name);
}

Settings::Settings(const QString &path)
    : m_lastWritten(QFileInfo(path).lastModified()), m_file(path, QSettings::IniFormat)
{
    if (const int version = m_file.value("format").toInt(); version > settingsFormatVersion) {
        m_isNewer = true;
        m_problem = Error{
            ErrorCode::NewerFormat,
            compose("The settings have format version %1, and this EnvStudio reads only up to %2.", version,
                    settingsFormatVersion),
            "They are left as they are, and nothing is remembered. Update EnvStudio to use them.", path};
    }
}

QVariant Settings::value(const QString &key, const QVariant &fallback) const
{
    return m_isNewer ? m_unsaved.value(key, fallback) : m_file.value(key, fallback);
}

void Settings::setValue(const QString &key, const QVariant &value)
{
    if (m_isNewer) {
        m_unsaved.insert(key, value);
        return;
    }
    m_file.setValue("format", settingsFormatVersion);
    m_file.setValue(key, value);
    m_writing.start();
}

// QSettings writes by itself too, but tells nobody how that went.
void Settings::write()
{
    m_file.sync();
    // The status stays that of the first error, which may be a malformed line.
    const bool hasFailed = m_file.status() == QSettings::AccessError
                           || (m_file.status() == QSettings::FormatError && !m_file.isWritable());
    if (!hasFailed || m_problem)
        return;
    m_problem =
        Error{ErrorCode::Io, "The settings cannot be saved, so changes last only until EnvStudio closes.",
              "Check that you may write there, and that the disk has room.", m_file.fileName()};
    emit writingFailed(*m_problem);
}

QStringList Settings::recentTargets() const
{
    return value("recent").toStringList();
}

void Settings::addRecentTarget(const QString &target)
{
    constexpr qsizetype kept = 12;
    QStringList targets = recentTargets();
    targets.removeAll(target);
    targets.prepend(target);
    setValue("recent", targets.mid(0, kept));
}

void Settings::removeRecentTarget(const QString &target)
{
    QStringList targets = recentTargets();
    targets.removeAll(target);
    setValue("recent", targets);
}

QString Settings::projectsFolder() const
{
    return value("projectsFolder", QDir::homePath()).toString();
}

void Settings::setProjectsFolder(const QString &folder)
{
    setValue("projectsFolder", folder);
}

} // namespace es
