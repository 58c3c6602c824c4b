#include "yamlfile.h"

#include "core/base/files.h"
#include "core/base/limits.h"
#include "core/base/text.h"

#include <QRegularExpression>
#include <QSet>

#include <yaml-cpp/depthguard.h>

#include <cmath>

namespace es {
namespace {

constexpr int noLine = -1;

QString placeAt(const QString &path, int line)
{
    return line == noLine ? path : compose("%1:%2", path, line + 1);
}

QString tooDeep()
{
    return compose("The YAML is nested deeper than the limit of %1 levels.", limits::nesting);
}

QString syntaxHint(const QString &text, const std::string &cause)
{
    static const QRegularExpression tabIndent("^ *\t", QRegularExpression::MultilineOption);
    static const QRegularExpression textAfterQuotes(R"(^[ \w-]+: +"[^"\\\n]*" +[^\s#])",
                                                    QRegularExpression::MultilineOption);
    if (text.trimmed().startsWith("```"))
        return "Remove the lines of ``` that came with it from Markdown.";
    if (text.contains(tabIndent))
        return "Indent with spaces: YAML does not allow tabs there.";
    if (text.contains(textAfterQuotes))
        return "A text that starts with a quoted word needs single quotes round all of it.";
    if (cause.starts_with(YAML::ErrorMsg::INVALID_ESCAPE))
        return "Put a text that has a backslash in single quotes.";
    if (cause.starts_with(YAML::ErrorMsg::UNKNOWN_ANCHOR))
        return "Put a text that starts with * in quotes.";
    if (cause == YAML::ErrorMsg::END_OF_SEQ_FLOW || cause == YAML::ErrorMsg::END_OF_MAP_FLOW)
        return "A bracket on or before that line is not closed.";
    return "Check the indentation and the quotes near that line.";
}

} // namespace

YamlValue::YamlValue(const YAML::Node &node, QString name, QString path, int line)
    : m_node(node), m_name(std::move(name)), m_path(std::move(path)), m_line(line)
{
}

Result<YamlValue> YamlValue::parse(const QString &text, const QString &path)
{
    // From a NUL near the start, yaml-cpp would guess another encoding and read nonsense.
    if (const qsizetype nul = text.indexOf(QChar::Null); nul >= 0) {
        return fail(ErrorCode::InvalidInput, "This is not valid YAML: it holds a NUL character.",
                    "Save it as UTF-8.", placeAt(path, static_cast<int>(text.left(nul).count('\n'))));
    }
    try {
        // Text copied from a web page has no-break spaces, which look like spaces and are not to YAML.
        YamlValue root(YAML::Load(QString(text).replace(QChar::Nbsp, ' ').toStdString()), "The file", path,
                       0);
        if (!root.isMap()) {
            return root.complaint(root.exists()
                                      ? "The file should hold keys and values, such as \"version: 1\"."
                                      : "The file is empty.");
        }
        int budget = limits::yamlValues;
        return root.checkShape(1, budget).map([&] { return root; });
    } catch (const YAML::DeepRecursion &exception) {
        return fail(ErrorCode::InvalidInput, tooDeep(), {}, placeAt(path, exception.mark.line));
    } catch (const YAML::Exception &exception) {
        return fail(ErrorCode::InvalidInput,
                    compose("This is not valid YAML at column %1.", std::max(0, exception.mark.column) + 1),
                    syntaxHint(text, exception.msg), placeAt(path, std::max(0, exception.mark.line)));
    }
}

Result<YamlValue> YamlValue::read(const QString &path)
{
    return readText(path).and_then([&](const QString &text) { return parse(text, path); });
}

YamlValue YamlValue::ofVariable(const QString &name, const QString &text)
{
    return {YAML::Node(text.toStdString()), "The variable", name, noLine};
}

QString YamlValue::place() const
{
    return placeAt(m_path, m_line);
}

QString YamlValue::text() const
{
    return m_node.IsScalar() ? toQString(m_node.Scalar()) : QString();
}

YamlValue YamlValue::operator[](const QString &key) const
{
    for (const YamlValue &child : isMap() ? children() : std::vector<YamlValue>()) {
        if (child.name().compare(key, Qt::CaseInsensitive) == 0)
            return child;
    }
    return {YAML::Node(), key, m_path, m_line};
}

std::vector<YamlValue> YamlValue::children() const
{
    std::vector<YamlValue> found;
    for (const auto &entry : m_node) {
        if (isMap()) {
            // YAML reads a bare ~ as null, but as a key it can only mean that symbol.
            const QString key = entry.first.IsNull() ? QString("~") : toQString(entry.first.Scalar());
            found.push_back({entry.second, key, m_path, entry.first.Mark().line});
        } else {
            const int line = entry.IsNull() ? m_line + static_cast<int>(found.size()) + 1 : entry.Mark().line;
            found.push_back({entry, compose("item %1", found.size() + 1), m_path, line});
        }
    }
    return found;
}

std::vector<YamlValue> YamlValue::oneOrMany() const
{
    return isList() ? children() : std::vector(exists() ? 1 : 0, *this);
}

Result<double> YamlValue::number(double fallback) const
{
    if (!exists())
        return fallback;
    bool parsed = false;
    const double value = text().replace(QChar(0x2212), '-').toDouble(&parsed);
    if (!parsed || !std::isfinite(value))
        return notA("a number", "Write it like 0.5, with a point and no unit.");
    return value;
}

Result<qint64> YamlValue::wholeNumber(qint64 fallback) const
{
    const Result<double> value = number(static_cast<double>(fallback));
    if (!value || *value < 0 || *value > 0x1p53 || std::trunc(*value) != *value)
        return notA("a whole number, 0 or more");
    return static_cast<qint64>(*value);
}

Result<bool> YamlValue::boolean(bool fallback) const
{
    if (!exists())
        return fallback;
    if (QStringList{"true", "yes", "on"}.contains(text(), Qt::CaseInsensitive))
        return true;
    if (QStringList{"false", "no", "off"}.contains(text(), Qt::CaseInsensitive))
        return false;
    return notA("true or false");
}

Result<qsizetype> YamlValue::oneOf(const QStringList &words) const
{
    for (qsizetype index = 0; index < words.size(); ++index) {
        if (words[index].compare(text().trimmed(), Qt::CaseInsensitive) == 0)
            return index;
    }
    if (text().isEmpty())
        return notA("one of " + words.join(", "));
    return complaint(compose("%1 cannot be \"%2\".", m_name, shortened(text(), 40)),
                     nearWordHint(text(), words, "It can be"));
}

Json YamlValue::toJson() const
{
    if (isList())
        return mapped<Json::array_t>(children(), &YamlValue::toJson);
    if (isMap()) {
        Json object = Json::object();
        for (const YamlValue &child : children())
            object[child.name().toStdString()] = child.toJson();
        return object;
    }
    const Json parsed = isBare() ? parseJson(text()).value_or(nullptr) : Json();
    return !exists() || parsed.is_number() || parsed.is_boolean() ? parsed
                                                                  : Json(text().trimmed().toStdString());
}

Result<> YamlValue::allowOnly(const QStringList &keys) const
{
    if (exists() && !isMap())
        return notA("a map with the keys " + keys.join(", "));
    QStringList seen;
    for (const YamlValue &child : children()) {
        if (!keys.contains(child.name(), Qt::CaseInsensitive)) {
            return child.complaint(compose("\"%1\" is not a known key here.", shortened(child.name(), 100)),
                                   nearWordHint(child.name(), keys, "The keys are"));
        }
        if (seen.contains(child.name(), Qt::CaseInsensitive))
            return child.complaint(compose("\"%1\" is given twice.", child.name()));
        seen.append(child.name());
    }
    return {};
}

Result<> YamlValue::requireVersionUpTo(int newest) const
{
    const Result<qint64> version = wholeNumber(1);
    if (!version || *version == 0)
        return notA("a whole number, 1 or more");
    if (*version <= newest)
        return {};
    return newerFormat("The file", toQString(*version), newest, placeAt(m_path, m_line));
}

Failure YamlValue::complaint(const QString &message, const QString &hint, int linesDown) const
{
    return fail(ErrorCode::InvalidInput, message, hint, placeAt(m_path, m_line + linesDown));
}

Failure YamlValue::notA(const QString &expected, const QString &hint) const
{
    const QString found = m_node.IsScalar() ? compose(", not \"%1\"", shortened(text(), 40)) : QString();
    return complaint(compose("%1 should be %2%3.", m_name, expected, found), hint);
}

Result<> YamlValue::checkShape(int depth, int &budget) const
{
    if (!isMap() && !isList())
        return {};
    if (depth > limits::nesting)
        return complaint(tooDeep());
    budget -= static_cast<int>(m_node.size());
    if (budget < 0)
        return complaint(
            compose("The YAML expands to more than the limit of %1 values.", limits::yamlValues));
    QSet<QString> keys;
    for (const YamlValue &child : children()) {
        if (keys.contains(child.name()))
            return child.complaint(compose("\"%1\" is given twice.", child.name()));
        keys.insert(child.name());
        ES_RETURN_IF_FAILED(child.checkShape(depth + 1, budget));
    }
    return {};
}

} // namespace es
