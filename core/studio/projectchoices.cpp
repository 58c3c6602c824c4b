#include "projectchoices.h"

#include "keychain.h"

#include "core/base/json.h"
#include "core/base/text.h"
#include "core/runner/folderidentity.h"

#include <QDir>

namespace es {
namespace {

/// Trust that was stored without an identity holds for a folder that was there by this time.
constexpr const char *pathTrustKey = "trustedByPathUntil";

QString choiceKey(const QString &folder, const char *name)
{
    return Settings::keyFor("project", QDir(folder).canonicalPath(), name);
}

QString secretsKey(const QString &folder, ProjectChoices::Use use)
{
    return choiceKey(folder, use == ProjectChoices::Use::Space ? "spaceSecrets" : "secrets");
}

} // namespace

QString encodeVariables(const Variables &variables)
{
    Json object = Json::object();
    for (auto entry = variables.begin(); entry != variables.end(); ++entry)
        object[entry.key().toStdString()] = entry->toStdString();
    return jsonText(object);
}

Variables decodeVariables(const QString &text)
{
    Variables variables;
    const Json object = parseJson(text).value_or(nullptr);
    for (const auto &[name, value] : membersOf(object))
        variables.insert(toQString(name), plainText(value));
    return variables;
}

ProjectChoices::ProjectChoices(Settings &settings) : m_settings(settings)
{
    if (settings.hasGroup("project") && !settings.value(pathTrustKey).isValid())
        settings.setValue(pathTrustKey, settings.lastWritten().toMSecsSinceEpoch());
}

bool ProjectChoices::isTrusted(const QString &folder) const
{
    if (!m_settings.value(choiceKey(folder, "trusted")).toBool())
        return false;
    if (const QVariant identity = m_settings.value(choiceKey(folder, "identity")); identity.isValid())
        return isSameFolder(folder, identity.toString());
    const QFileInfo info(folder);
    const QDateTime made = info.birthTime().isValid() ? info.birthTime() : info.metadataChangeTime();
    return made.toMSecsSinceEpoch() <= m_settings.value(pathTrustKey).toLongLong();
}

void ProjectChoices::setTrusted(const QString &folder, bool trusted)
{
    m_settings.setValue(choiceKey(folder, "trusted"), trusted);
    m_settings.setValue(choiceKey(folder, "identity"), trusted ? folderIdentity(folder) : QString());
}

QStringList ProjectChoices::secretNames(const QString &folder) const
{
    return m_settings.value(secretsKey(folder, Use::Here)).toStringList();
}

QString ProjectChoices::python(const QString &folder) const
{
    return m_settings.value(choiceKey(folder, "python")).toString();
}

void ProjectChoices::setPython(const QString &folder, const QString &python)
{
    m_settings.setValue(choiceKey(folder, "python"), python.trimmed());
}

bool ProjectChoices::replays(const Project &project) const
{
    return m_settings.value(choiceKey(project.folder, "replays"), project.allowsReplay).toBool();
}

void ProjectChoices::setReplays(const QString &folder, bool replays)
{
    m_settings.setValue(choiceKey(folder, "replays"), replays);
}

Variables ProjectChoices::variables(const QString &folder) const
{
    return decodeVariables(m_settings.value(choiceKey(folder, "variables")).toString());
}

void ProjectChoices::setVariables(const QString &folder, const Variables &variables)
{
    m_settings.setValue(choiceKey(folder, "variables"), encodeVariables(variables));
}

void ProjectChoices::readSecrets(const QString &folder, std::function<void(const Variables &)> done, Use use)
{
    const QString key = secretsKey(folder, use);
    const QStringList names = m_settings.value(key).toStringList();
    if (names.isEmpty() || m_secrets.contains(key))
        return done(m_secrets.value(key));
    keychain::read(key, this, [this, key, names, done = std::move(done)](const QString &text) {
        if (!m_secrets.contains(key)) {
            const Variables stored = decodeVariables(text);
            for (const QString &name : names)
                m_secrets[key].insert(name, stored.value(name));
            m_unread[key] = text.isEmpty() ? names : QStringList();
        }
        done(m_secrets[key]);
    });
}

void ProjectChoices::setSecrets(const QString &folder, const Variables &secrets, Callback<> stored, Use use)
{
    const QString key = secretsKey(folder, use);
    const bool wasHeldBack = m_heldBack.remove(key);
    if (!wasHeldBack && m_secrets.value(key) == secrets
        && m_settings.value(key).toStringList() == secrets.keys())
        return stored({});
    m_secrets.insert(key, secrets);
    m_settings.setValue(key, secrets.keys());
    m_unread[key].removeIf(
        [&](const QString &name) { return !secrets.contains(name) || !secrets[name].isEmpty(); });
    if (m_unread[key].isEmpty())
        return writeSecrets(key, secrets, std::move(stored));
    // All secrets share one keychain entry, so writing it needs the values that have not been read.
    keychain::read(key, this, [this, key, stored = std::move(stored)](const QString &text) {
        const QStringList unread = m_unread.value(key);
        if (text.isEmpty() && !unread.isEmpty()) {
            m_heldBack.insert(key);
            return stored(fail(ErrorCode::Unavailable,
                               compose("No keychain gave the value of %1, so these changes last only until "
                                       "EnvStudio closes. Unlock it and try again, or enter every secret.",
                                       unread.join(", "))));
        }
        const Variables held = decodeVariables(text);
        Variables whole = m_secrets.value(key);
        for (const QString &name : unread)
            whole.insert(name, held.value(name));
        writeSecrets(key, whole, stored);
    });
}

void ProjectChoices::writeSecrets(const QString &key, const Variables &secrets, Callback<> stored)
{
    keychain::write(key, secrets.isEmpty() ? QString() : encodeVariables(secrets), this,
                    [removes = secrets.isEmpty(), stored = std::move(stored)](const Result<> &written) {
                        // Without their names in the settings, secrets are never read again.
                        if (written || removes)
                            return stored({});
                        stored(fail(written.error().code,
                                    "No keychain took the secrets, so they last only until EnvStudio closes.",
                                    written.error().hint));
                    });
}

} // namespace es
