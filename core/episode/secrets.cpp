#include "secrets.h"

#include "core/base/text.h"

#include <QRegularExpression>

namespace es {
namespace {

/// A shorter value turns up in ordinary text by chance, so it is looked for only under its own field's name.
constexpr std::size_t shortestRecognisable = 6;

void replaceAll(std::string &text, const std::string &from, const std::string &to)
{
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
        text.replace(at, from.size(), to);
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

void Secrets::set(const QString &name, const std::string &value)
{
    std::erase_if(m_secrets, [&](const Secret &secret) { return secret.name == name; });
    m_secrets.push_back({name, name.toStdString(), value});
    std::ranges::stable_sort(m_secrets, std::greater(),
                             [](const Secret &secret) { return secret.value.size(); });
}

bool Secrets::has(const QString &name) const
{
    return std::ranges::find(m_secrets, name, &Secret::name) != m_secrets.end();
}

std::string Secrets::keep(const std::string &field, const std::string &value)
{
    static const QRegularExpression unfit("[^A-Za-z0-9_]");
    if (const auto known = std::ranges::find(m_secrets, value, &Secret::value); known != m_secrets.end())
        return placeholder(known->name);
    const QString base = toQString(field).replace(unfit, "_");
    QString name = base;
    for (int number = 2; has(name); ++number)
        name = compose("%1_%2", base, number);
    set(name, value);
    std::ranges::find(m_secrets, name, &Secret::name)->field = field;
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
    if (text && !text->empty() && isSecretField(field) && namesIn(*text).isEmpty())
        value = keep(field, *text);
    forEachChild(value, field, [this](Json &child, const std::string &name) { concealIn(child, name); });
}

Json Secrets::reveal(Json value) const
{
    if (m_secrets.empty())
        return value;
    if (auto *text = value.get_ptr<std::string *>()) {
        for (const Secret &secret : m_secrets)
            replaceAll(*text, placeholder(secret.name), secret.value);
    }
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
            // A value such as "secret" is also part of every placeholder.
            if (isRecognisable ? placeholder(secret.name).find(secret.value) == std::string::npos
                                     || *text == secret.value
                               : *text == secret.value && field == secret.field)
                replaceAll(*text, secret.value, placeholder(secret.name));
        }
    }
    forEachChild(value, field, [this](Json &child, const std::string &name) { scrubIn(child, name); });
}

Error Secrets::scrubbed(Error error) const
{
    error.message = scrubbed(error.message);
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
        // A log has one of several lines at a time.
        const QString value = toQString(secret.value);
        for (const QString &spelling : QStringList{value, quoted.mid(1).chopped(1), encoded}
                                           + (value.contains('\n') ? value.split('\n') : QStringList())) {
            if (std::cmp_greater_equal(spelling.toUtf8().size(), shortestRecognisable)
                && !standIn.contains(spelling))
                text.replace(spelling, standIn);
        }
    }
    return text;
}

} // namespace es
