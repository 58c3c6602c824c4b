#pragma once

#include "settings.h"

#include "core/project/project.h"

#include <QObject>
#include <QSet>

namespace es {

/// As one text, for the settings or the keychain.
QString encodeVariables(const Variables &variables);
Variables decodeVariables(const QString &text);

/// What the user has decided for each project, kept outside it: in the settings, and secrets in the system's
/// keychain. Without a keychain those last until the program ends.
class ProjectChoices : public QObject
{
    Q_OBJECT

public:
    /// Secrets for running it here are never sent to its Space, which has its own.
    enum class Use { Here, Space };

    explicit ProjectChoices(Settings &settings);

    /// False for another folder that has taken the place of a trusted one.
    bool isTrusted(const QString &folder) const;
    /// Trusting it again keeps up with the user's edits.
    void setTrusted(const QString &folder, bool trusted);

    /// Empty to have an environment made.
    QString python(const QString &folder) const;
    void setPython(const QString &folder, const QString &python);

    bool replays(const Project &project) const;
    void setReplays(const QString &folder, bool replays);

    Variables variables(const QString &folder) const;
    void setVariables(const QString &folder, const Variables &variables);

    /// Those of readSecrets(), without asking the keychain.
    QStringList secretNames(const QString &folder) const;
    /// One whose value cannot be had is empty. `done` may run at once.
    void readSecrets(const QString &folder, std::function<void(const Variables &)> done, Use use = Use::Here);
    /// They are in use at once. `stored` tells whether they will outlast the program. One that could not be
    /// read, and is still empty, keeps the value that the keychain has.
    void setSecrets(const QString &folder, const Variables &secrets, Callback<> stored, Use use = Use::Here);

private:
    void writeSecrets(const QString &key, const Variables &secrets, Callback<> stored);

    Settings &m_settings;
    /// All three by keychain entry.
    QMap<QString, Variables> m_secrets;
    /// The names of those that are empty here only because the keychain gave nothing.
    QMap<QString, QStringList> m_unread;
    /// Changed here, and not written because of those.
    QSet<QString> m_heldBack;
};

} // namespace es
