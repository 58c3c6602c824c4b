#pragma once

#include "settings.h"

#include "core/project/project.h"

#include <QObject>
#include <QSet>

namespace es {

/// Encodes the variables as one string, for the settings or the keychain.
QString encodeVariables(const Variables &variables);
Variables decodeVariables(const QString &text);

/// What the user has decided for each project, kept outside it: in the settings, and secrets in the system's
/// keychain. Without a keychain those last until the program ends.
class ProjectChoices : public QObject
{
    Q_OBJECT

public:
    /// Secrets for running a project locally are never sent to its Space, which has its own.
    enum class Use { Here, Space };

    explicit ProjectChoices(Settings &settings);

    /// False for another folder that has taken the place of a trusted one.
    bool isTrusted(const QString &folder) const;
    /// Records the folder's current identity, so calling it again keeps trust after the user's edits.
    void setTrusted(const QString &folder, bool trusted);

    /// Empty means that a virtual environment is created.
    QString python(const QString &folder) const;
    void setPython(const QString &folder, const QString &python);

    bool replays(const Project &project) const;
    void setReplays(const QString &folder, bool replays);

    Variables variables(const QString &folder) const;
    void setVariables(const QString &folder, const Variables &variables);

    /// The names that readSecrets() would give, without asking the keychain.
    QStringList secretNames(const QString &folder) const;
    /// A secret whose value cannot be read is empty. `done` may run at once.
    void readSecrets(const QString &folder, std::function<void(const Variables &)> done, Use use = Use::Here);
    /// The secrets take effect at once, and `stored` reports whether they were saved. A secret that could not
    /// be read, and is still empty, keeps its value in the keychain.
    void setSecrets(const QString &folder, const Variables &secrets, Callback<> stored, Use use = Use::Here);

private:
    void writeSecrets(const QString &key, const Variables &secrets, Callback<> stored);

    Settings &m_settings;
    /// This and the next two members are keyed by keychain entry.
    QMap<QString, Variables> m_secrets;
    /// The names of secrets that are empty only because the keychain returned nothing.
    QMap<QString, QStringList> m_unread;
    /// Entries that were changed but not written, because they have unread secrets.
    QSet<QString> m_heldBack;
};

} // namespace es
