#include "policychoice.h"

#include "core/studio/keychain.h"

#include "core/eval/fingerprint.h"

#include <QDir>

namespace es {

namespace {

Json storedObject(const Settings &settings, const char *key)
{
    const Json stored = parseJson(settings.value(key).toString()).value_or(nullptr);
    return stored.is_object() ? stored : Json::object();
}

/// The keychain entries that are known to hold a key.
QStringList keptEntries(const Settings &settings)
{
    return settings.value("policy/keys").toStringList();
}

} // namespace

PolicyChoice::PolicyChoice(OpenTarget &openTarget, QString recordingsFolder)
    : m_openTarget(openTarget),
      m_recordingsFolder(std::move(recordingsFolder)),
      m_parameters(storedObject(openTarget.user().settings, "policy/parameters")),
      m_arguments(storedObject(openTarget.user().settings, "policy/arguments"))
{
    m_parameters.emplace("policy", "random");
    connect(&openTarget, &OpenTarget::opened, this, [this] {
        if (draft().text == "optimal"
            && levelTextOf(*m_openTarget.target(), m_openTarget.user().builtIns).isEmpty()
            && !levelSetOf(*m_openTarget.target()))
            update({{"policy", "random"}});
    });
}

Json PolicyChoice::parameters() const
{
    Json applying = m_parameters;
    if (draft().kind() != PolicySettings::Kind::Address)
        applying.erase("model");
    return applying;
}

void PolicyChoice::update(const Json &changes)
{
    for (const auto &change : changes.items()) {
        if (change.value().is_null())
            m_parameters.erase(change.key());
        else
            m_parameters[change.key()] = change.value();
    }
    save();
    emit changed();
}

PolicySettings PolicyChoice::draft() const
{
    const std::optional<Target> &target = m_openTarget.target();
    return {.text = textOf(member(m_parameters, "policy")),
            .model = textOf(member(m_parameters, "model")),
            .baseUrl = textOf(member(m_parameters, "model_base_url")),
            .folder = target && !target->projectFolder().isEmpty() ? target->location : QDir::currentPath()};
}

QString PolicyChoice::lastArgument(const QString &prefix) const
{
    return textOf(member(m_arguments, prefix.toStdString()));
}

void PolicyChoice::choose(const QString &prefix, const QString &argument)
{
    m_arguments[prefix.toStdString()] = argument.toStdString();
    update({{"policy", (prefix + argument.trimmed()).toStdString()}});
}

void PolicyChoice::save()
{
    Json parameters = m_parameters;
    Json arguments = m_arguments;
    // A fixed action may hold a secret, and until it is whole JSON there is no telling.
    const Result<Json> action = parseJson(lastArgument("fixed:"));
    if (!action || Secrets(m_openTarget.play().secrets()).conceal(*action) != *action) {
        arguments.erase("fixed:");
        if (draft().kind() == PolicySettings::Kind::Fixed)
            parameters["policy"] = "fixed:";
    }
    m_openTarget.user().settings.setValue("policy/parameters", jsonText(parameters));
    m_openTarget.user().settings.setValue("policy/arguments", jsonText(arguments));
}

Task<PolicySettings> PolicyChoice::withKey(PolicySettings settings) const
{
    if (!settings.isModel())
        co_return settings;
    const QString entry = settings.keychainEntry();
    settings.key = m_keys.value(entry);
    // Asking the keychain may have it ask for a password, so only where it is known to hold the key.
    if (!m_keys.contains(entry) && keptEntries(m_openTarget.user().settings).contains(entry)) {
        ES_TRY_VALUE(settings.key, keychain::read(entry));
    }
    if (settings.key.isEmpty())
        settings.key = settings.keyFromVariables();
    co_return settings;
}

void PolicyChoice::setKey(const QString &key, Callback<> stored)
{
    const QString entry = draft().keychainEntry();
    m_keys.insert(entry, key.trimmed());
    const auto note = [this, entry, forgets = key.trimmed().isEmpty(),
                       stored = std::move(stored)](const Result<> &written) {
        QStringList entries = keptEntries(m_openTarget.user().settings);
        const bool wasKept = entries.removeAll(entry) > 0;
        if (forgets && wasKept && !written) {
            if (m_keys.value(entry).isEmpty())
                m_keys.remove(entry);
            emit changed();
            return stored(fail(written.error().code, "The key cannot be removed from the keychain.",
                               written.error().hint));
        }
        if (written && !m_keys.value(entry).isEmpty())
            entries.append(entry);
        m_openTarget.user().settings.setValue("policy/keys", entries);
        stored(forgets ? Result<>() : written);
    };
    keychain::write(entry, key.trimmed(), this, note);
    emit changed();
}

bool PolicyChoice::hasOwnKey() const
{
    const QString entry = draft().keychainEntry();
    return m_keys.contains(entry) ? !m_keys.value(entry).isEmpty()
                                  : keptEntries(m_openTarget.user().settings).contains(entry);
}

} // namespace es
