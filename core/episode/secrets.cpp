#include "secrets.h"

#include "core/base/text.h"
#include "core/base/tokens.h"

#include <QRegularExpression>

namespace es {
namespace {

/// A shorter value turns up in ordinary text by chance, so it is looked for only under its own field's name.
constexpr std::size_t shortestRecognisable = 6;
/// A password such as "message" must not rename the members that have that name.
constexpr std::size_t shortestInMemberName = 16;

void replaceAll(std::string &text, const std::string &from, const std::string &to)
{
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
        text.replace(at, from.size(), to);
}

bool hasMemberNameWith(const Json &value, std::string_view part)
{
    return std::ranges::any_of(
        membersOf(value), [&](const auto &entry) { return entry.first.find(part) != std::string::npos; });
}

void changeMemberNames(Json &object, const auto &change)
{
    Json::object_t changed;
    for (auto &entry : object.get_ref<Json::object_t &>()) {
        std::string name = entry.first;
        change(name);
        changed.emplace_back(std::move(name), std::move(entry.second));
    }
    object = Json(std::move(changed));
}

bool marksSecret(const Json &schema)
{
    return member(schema, "format") == "password" || member(schema, "writeOnly") == true
           || std::ranges::any_of(member(schema, "anyOf"), marksSecret);
}

/// Calls `visit` with each value inside, and the name of the field that holds it.
void forEachChild(Json &value, const std::string &field, const auto &visit)
{
    for (auto entry = value.begin(); value.is_structured() && entry != value.end(); ++entry)
        visit(*entry, value.is_object() ? entry.key() : field);
}

} // namespace

std::string Secrets::placeholder(const QString &name)
{
    return std::string(marker) + name.toStdString() + '>';
}

QStringList Secrets::namesIn(std::string_view text)
{
    static const QRegularExpression pattern("<secret:([A-Za-z0-9_]+)>");
    QStringList names;
    if (text.find(marker) != std::string_view::npos) {
        for (const QRegularExpressionMatch &match : pattern.globalMatch(toQString(text)))
            names.append(match.captured(1));
    }
    return names;
}

QString Secrets::variableFor(const QString &name)
{
    return "ENVSTUDIO_SECRET_" + name.toUpper();
}

void Secrets::learnFields(const Json &schemas)
{
    for (const auto &property : member(schemas, "properties").items()) {
        adoptSpelling(toQString(property.key()));
        if (marksSecret(property.value()))
            m_marked.insert(property.key());
        else if (hasMember(property.value(), "enum") || hasMember(property.value(), "$ref"))
            m_choices.insert(property.key());
    }
    for (auto entry = schemas.begin(); schemas.is_structured() && entry != schemas.end(); ++entry)
        learnFields(*entry);
}

void Secrets::learnHeaders(const Headers &headers)
{
    static const QRegularExpression credential("auth|token|key|secret|cookie|pass",
                                               QRegularExpression::CaseInsensitiveOption);
    for (const auto &[name, value] : headers) {
        const std::string last = value.split(' ').last().toStdString();
        if (QString::fromUtf8(name).contains(credential) && !last.empty())
            keep(name.toLower().toStdString(), last);
    }
}

bool Secrets::isSecretField(const std::string &name) const
{
    // Not "key" or "tokens": environments have keyboards and tokenisers.
    static const QRegularExpression names(
        R"((api|access|secret|private|auth)[-_]?key$|(^|[-_])(password|passwd|passphrase|secret|credentials?|authorization)$)"
        R"(|(^|(api|access|auth|bearer|refresh|session|hf|hub|github|secret|user|admin|id)[-_]?)token$)",
        QRegularExpression::CaseInsensitiveOption);
    return m_marked.contains(name) || (!m_choices.contains(name) && toQString(name).contains(names));
}

bool Secrets::Secret::answersTo(const QString &wanted) const
{
    return origin != Origin::Masked
           && name.compare(wanted, origin == Origin::Variable ? Qt::CaseInsensitive : Qt::CaseSensitive) == 0;
}

void Secrets::add(Secret secret)
{
    for (const QString &spelling : spellingsOf(toQString(secret.value))) {
        if (secret.value.size() >= shortestRecognisable && spelling.toStdString() != secret.value)
            secret.escaped.push_back(spelling.toStdString());
    }
    m_secrets.push_back(std::move(secret));
    std::ranges::stable_sort(m_secrets, std::greater(), [](const Secret &each) { return each.value.size(); });
}

void Secrets::set(const QString &name, const std::string &value)
{
    if (value.empty())
        return;
    std::erase_if(m_secrets, [&](const Secret &secret) {
        return secret.origin == Origin::Masked ? secret.value == value : secret.answersTo(name);
    });
    add({name, name.toStdString(), value});
}

void Secrets::readVariables()
{
    const QProcessEnvironment variables = QProcessEnvironment::systemEnvironment();
    const QString prefix = variableFor({});
    for (const QString &variable : variables.keys()) {
        const QString name = variable.mid(prefix.size()).toLower();
        if (variable.startsWith(prefix) && !variables.value(variable).isEmpty())
            add({name, name.toStdString(), variables.value(variable).toStdString(), Origin::Variable});
    }
}

void Secrets::mask(const Variables &credentials)
{
    const Variables values = distinctiveValuesOf(credentials);
    for (const auto &[name, text] : values.asKeyValueRange()) {
        const std::string value = text.toStdString();
        if (std::ranges::find(m_secrets, value, &Secret::value) == m_secrets.end())
            add({name, {}, value, Origin::Masked});
    }
}

void Secrets::adoptSpelling(const QString &name)
{
    for (Secret &secret : m_secrets) {
        if (secret.origin == Origin::Variable && secret.answersTo(name)) {
            secret.name = name;
            secret.field = name.toStdString();
        }
    }
}

bool Secrets::has(const QString &name) const
{
    return std::ranges::any_of(m_secrets, [&](const Secret &secret) { return secret.answersTo(name); });
}

QStringList Secrets::recognisableValues() const
{
    QStringList values;
    for (const Secret &secret : m_secrets) {
        if (secret.value.size() >= shortestRecognisable)
            values.append(toQString(secret.value));
    }
    return values;
}

std::string Secrets::keep(const std::string &field, const std::string &value)
{
    static const QRegularExpression unfit("[^A-Za-z0-9_]");
    adoptSpelling(toQString(field));
    if (const auto known = std::ranges::find(m_secrets, value, &Secret::value);
        known != m_secrets.end() && known->origin != Origin::Masked)
        return placeholder(known->name);
    const QString base = toQString(field).replace(unfit, "_");
    QString name = base;
    for (int number = 2; has(name); ++number)
        name = compose("%1_%2", base, number);
    set(name, value);
    std::ranges::find(m_secrets, value, &Secret::value)->field = field;
    return placeholder(name);
}

Json Secrets::conceal(Json input)
{
    concealIn(input, {});
    scrub(input);
    return input;
}

void Secrets::concealIn(Json &value, const std::string &field)
{
    const auto *text = value.get_ptr<const std::string *>();
    const QStringList names = text ? namesIn(*text) : QStringList();
    for (const QString &name : names)
        adoptSpelling(name);
    if (text && !text->empty() && isSecretField(field) && names.isEmpty()) {
        value = keep(field, *text);
    } else {
        // Whoever sends the value itself has it already, and the environment must get what was sent.
        for (Secret &secret : m_secrets) {
            if (secret.origin == Origin::Masked
                && (text ? text->find(secret.value) != std::string::npos
                         : secret.value.size() >= shortestInMemberName
                               && hasMemberNameWith(value, secret.value)))
                secret.origin = Origin::Named;
        }
    }
    forEachChild(value, field, [this](Json &child, const std::string &name) { concealIn(child, name); });
}

Json Secrets::reveal(Json value) const
{
    if (m_secrets.empty())
        return value;
    const auto revealIn = [this](std::string &text) {
        for (const QString &name : namesIn(text)) {
            const auto known =
                std::ranges::find_if(m_secrets, [&](const Secret &each) { return each.answersTo(name); });
            if (known != m_secrets.end())
                replaceAll(text, placeholder(name), known->value);
        }
    };
    if (auto *text = value.get_ptr<std::string *>())
        revealIn(*text);
    else if (hasMemberNameWith(value, marker))
        changeMemberNames(value, revealIn);
    forEachChild(value, {}, [this](Json &child, const std::string &) { child = reveal(std::move(child)); });
    return value;
}

void Secrets::scrub(Json &value) const
{
    if (!m_secrets.empty())
        scrubIn(value, {});
}

void Secrets::scrubIn(Json &value, const std::string &field) const
{
    if (auto *text = value.get_ptr<std::string *>()) {
        for (const Secret &secret : m_secrets) {
            const bool isRecognisable = secret.value.size() >= shortestRecognisable;
            for (const std::string &spelling : secret.escaped)
                replaceAll(*text, spelling, placeholder(secret.name));
            if (text->find(secret.value) == std::string::npos)
                continue;
            // A value such as "secret" is also part of every placeholder.
            if (isRecognisable ? placeholder(secret.name).find(secret.value) == std::string::npos
                                     || *text == secret.value
                               : *text == secret.value && field == secret.field)
                replaceAll(*text, secret.value, placeholder(secret.name));
        }
    }
    for (const Secret &secret : m_secrets) {
        if (secret.value.size() < shortestInMemberName || !hasMemberNameWith(value, secret.value))
            continue;
        if (const std::string standIn = placeholder(secret.name);
            standIn.find(secret.value) == std::string::npos)
            changeMemberNames(value, [&](std::string &name) { replaceAll(name, secret.value, standIn); });
    }
    forEachChild(value, field, [this](Json &child, const std::string &name) { scrubIn(child, name); });
}

Error Secrets::scrubbed(Error error) const
{
    for (QString *text : {&error.message, &error.hint, &error.place})
        *text = scrubbed(*text);
    return error;
}

QString Secrets::scrubbed(QString text) const
{
    for (const Secret &secret : m_secrets) {
        const QString standIn = toQString(placeholder(secret.name));
        const QString quoted = jsonText(secret.value);
        const QString encoded = QUrl::toPercentEncoding(toQString(secret.value));
        text.replace(quoted, '"' + standIn + '"');
        if (secret.value.size() < shortestRecognisable) {
            text.replace(compose("%1=%2", secret.field, encoded), compose("%1=%2", secret.field, standIn));
            continue;
        }
        for (const std::string &spelling : secret.escaped)
            text.replace(toQString(spelling), standIn);
        // A log is scrubbed line by line, so each line of a value is looked for too.
        const QString value = toQString(secret.value);
        for (const QString &spelling : QStringList(value) + value.split('\n')) {
            if (std::cmp_greater_equal(spelling.toUtf8().size(), shortestRecognisable)
                && !standIn.contains(spelling))
                text.replace(spelling, standIn);
        }
    }
    return text;
}

} // namespace es
