#pragma once

#include "core/eval/runsettings.h"
#include "core/studio/target/opentarget.h"

namespace es {

/// The policy that Play and Evaluate use, as parameters of a run. It is in the settings, and its key in the
/// keychain.
class PolicyChoice : public QObject
{
    Q_OBJECT

public:
    PolicyChoice(OpenTarget &openTarget, QString recordingsFolder);

    /// Only the parameters that the user has set and that apply to this policy.
    Json parameters() const;
    /// A null member goes back to its default.
    void update(const Json &changes);

    /// The settings as typed so far, which may be invalid. They have no key.
    PolicySettings draft() const;
    /// What was last typed after a prefix such as "openai/".
    QString lastArgument(const QString &prefix) const;
    void choose(const QString &prefix, const QString &argument);
    /// Where Play saves its episodes.
    QString recordingsFolder() const { return m_recordingsFolder; }

    /// Gives `settings` with the key that was entered, or else that of the variables.
    Task<PolicySettings> withKey(PolicySettings settings) const;
    /// Sets the current policy's key, or forgets it if `key` is empty. The key takes effect at once, and
    /// `stored` reports whether it was saved. A key that cannot be removed from the keychain stays in use.
    void setKey(const QString &key, Callback<> stored);
    bool hasOwnKey() const;

signals:
    void changed();

private:
    void save();

    OpenTarget &m_openTarget;
    const QString m_recordingsFolder;
    Json m_parameters;
    Json m_arguments;
    /// The API keys by keychain entry.
    QHash<QString, QString> m_keys;
};

} // namespace es
