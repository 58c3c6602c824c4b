#include "projectchoices.h"

#include "keychain.h"

#include "core/base/json.h"
#include "core/base/text.h"

#include <QDir>

namespace es {
namespace {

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
    if (object.is_object()) {
        for (const auto &entry : object.items())
            variables.insert(toQString(entry.key()), plainText(entry.value()));
    }
    return variables;
}

bool ProjectChoices::isTrusted(const QString &folder) const
{
    return m_settings.value(choiceKey(folder, "trusted")).toBool();
}

void ProjectChoices::setTrusted(const QString &folder, bool trusted)
{
    m_settings.setValue(choiceKey(folder, "trusted"), trusted);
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
        const Variables stored = decodeVariables(text);
        Variables found;
        for (const QString &name : names)
            found.insert(name, stored.value(name));
        if (!m_secrets.contains(key))
            m_secrets.insert(key, found);
        done(m_secrets[key]);
    });
}

void ProjectChoices::setSecrets(const QString &folder, const Variables &secrets, Callback<> stored, Use use)
{
    const QString key = secretsKey(folder, use);
    if (m_secrets.value(key) == secrets && m_settings.value(key).toStringList() == secrets.keys())
        return stored({});
    m_secrets.insert(key, secrets);
    m_settings.setValue(key, secrets.keys());
    keychain::write(key, secrets.isEmpty() ? QString() : encodeVariables(secrets), this,
                    [stored = std::move(stored)](Result<> outcome) {
                        if (!outcome)
                            outcome.error().message =
                                "No keychain took the secrets, so they last only until EnvStudio closes.";
                        stored(outcome);
                    });
}

} // namespace es
