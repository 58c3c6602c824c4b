#include "yamledit.h"

#include "textfile.h"

#include "core/base/text.h"
#include "core/project/yamlfile.h"

#include <QRegularExpression>

namespace es {
namespace {

/// Scalars become texts, as written: enough to tell that an edit changed nothing else.
Json asWritten(const YamlValue &value)
{
    Json made = value.isMap() ? Json::object() : value.isList() ? Json::array() : Json();
    for (const YamlValue &child : value.children())
        (value.isMap() ? made[child.name().toStdString()] : made.emplace_back()) = asWritten(child);
    return made.is_null() && value.exists() ? Json(value.text().toStdString()) : made;
}

Json asWritten(const Json &value)
{
    if (!value.is_structured())
        return value.is_null() ? value : Json(plainText(value).toStdString());
    Json made = value;
    for (Json &child : made)
        child = asWritten(child);
    return made;
}

/// A key of one character is a tile's symbol, where the case counts.
bool isKey(const QString &written, const QString &wanted)
{
    return written.compare(wanted, wanted.size() > 1 ? Qt::CaseInsensitive : Qt::CaseSensitive) == 0;
}

void assign(Json &owner, const QStringList &path, const Json &value)
{
    if (!owner.is_object())
        owner = Json::object();
    std::string key = path.first().toStdString();
    for (const auto &entry : owner.items()) {
        if (isKey(toQString(entry.key()), path.first()))
            key = entry.key();
    }
    if (path.size() > 1)
        assign(owner[key], path.mid(1), value);
    else if (value.is_null())
        owner.erase(key);
    else
        owner[key] = value;
}

/// Without quotes only where every YAML reader takes it for that text.
QString yamlText(const QString &text)
{
    static const QRegularExpression plain(R"(\A[\p{L}_/](?:[\p{L}\p{N}_.,/()' -]|:(?=\w))*(?<! )\z)");
    static const QStringList otherThings{"true", "false", "null", "yes", "no", "on", "off", "y", "n"};
    return text.contains(plain) && !otherThings.contains(text, Qt::CaseInsensitive)
               ? text
               : jsonText(text.toStdString());
}

QString inFlowStyle(const Json &value)
{
    if (!value.is_structured())
        return !value.is_string() || textOf(value).contains(',') ? jsonText(value) : yamlText(textOf(value));
    QStringList parts;
    for (const auto &entry : value.items())
        parts.append((value.is_object() ? inFlowStyle(entry.key()) + ": " : QString())
                     + inFlowStyle(entry.value()));
    return compose(value.is_object() ? "{%1}" : "[%1]", parts.join(", "));
}

/// With the value at `path` changed, if there is a path. What had quotes keeps them, and what had none gets
/// none.
QString inFlowStyle(const YamlValue &written, QStringList path, const Json &value)
{
    if (path.isEmpty() && !written.isMap() && !written.isList())
        return written.isBare()   ? written.text()
               : written.exists() ? jsonText(written.text().toStdString())
                                  : "null";
    Json added;
    if (!path.isEmpty())
        assign(added, path, value);
    QStringList parts;
    for (const YamlValue &child : written.children()) {
        const QString key = written.isMap() ? inFlowStyle(child.name().toStdString()) + ": " : QString();
        if (path.isEmpty() || !isKey(child.name(), path.first()))
            parts.append(key + inFlowStyle(child, {}, {}));
        else if (const QStringList below = std::exchange(path, {}).mid(1); !below.isEmpty())
            parts.append(key + inFlowStyle(child, below, value));
        else if (!value.is_null())
            parts.append(key + inFlowStyle(value));
    }
    if (!path.isEmpty() && !value.is_null())
        parts.append(inFlowStyle(added).mid(1).chopped(1));
    return compose(written.isList() ? "[%1]" : "{%1}", parts.join(", "));
}

int indentOf(const QString &line)
{
    return static_cast<int>(std::ranges::find_if(line, [](QChar letter) { return letter != ' '; })
                            - line.begin());
}

class YamlLines
{
public:
    explicit YamlLines(const QString &text)
        : m_ending(TextFile{text}.lineEnd()), m_lines(text.split(m_ending == "\r" ? '\r' : '\n'))
    {
        if (!m_lines.last().isEmpty()) {
            m_lines.last() += m_ending.chopped(1);
            m_lines.append(QString());
        }
    }

    QString text() const { return m_lines.join(m_ending.back()); }

    int count() const { return static_cast<int>(m_lines.size()) - 1; }

    /// `limit` is the first line after the map.
    void set(const YamlValue &map, const QStringList &path, const Json &value, int limit)
    {
        const std::vector<YamlValue> entries = map.children();
        const auto found = std::ranges::find_if(
            entries, [&](const YamlValue &entry) { return isKey(entry.name(), path.first()); });
        if (found == entries.end()) {
            if (!value.is_null()) {
                const int last = entries.back().line();
                replace(endOf(last, limit), 0, entryLines(indentOf(m_lines[last]), path, value));
            }
            return;
        }
        const int first = found->line();
        const int end = endOf(first, found + 1 == entries.end() ? limit : (found + 1)->line());
        if (path.size() > 1 && found->isMap() && !found->isInFlowStyle())
            return set(*found, path.mid(1), value, end);
        if (path.size() == 1 && value.is_null())
            return replace(first, end - first, {});

        const int indent = indentOf(m_lines[first]);
        QStringList lines = entryLines(indent, path, value);
        if (path.size() > 1 && found->isMap()) {
            // Comments inside the braces would be lost, so nothing is done, and the check afterwards fails.
            if (std::ranges::any_of(m_lines.mid(first + 1, end - first - 1),
                                    [](const QString &line) { return line.contains('#'); }))
                return;
            lines = QStringList{compose("%1%2: %3", QString(indent, ' '), yamlText(path.first()),
                                        inFlowStyle(*found, path.mid(1), value))};
        } else if (path.size() > 1 && value.is_null()) {
            return;
        }
        const qsizetype keyLength = indent + yamlText(path.first()).size() + 1;
        lines.first() =
            keyPart(m_lines[first]) + lines.first().mid(keyLength) + trailingComment(m_lines[first]);
        replace(first, end - first, lines);
    }

private:
    static QStringList entryLines(int indent, const QStringList &path, const Json &value)
    {
        const QString key = QString(indent, ' ') + yamlText(path.first()) + ':';
        if (path.size() > 1)
            return QStringList(key) + entryLines(indent + 2, path.mid(1), value);
        const QString text = textOf(value);
        if (!text.endsWith('\n') || text.startsWith(' '))
            return {key + ' ' + (value.is_string() ? yamlText(text) : inFlowStyle(value))};
        QStringList lines{key + " |"};
        for (const QString &line : text.chopped(1).split('\n'))
            lines.append(QString(indent + 2, ' ') + line);
        return lines;
    }

    static QString keyPart(const QString &line)
    {
        static const QRegularExpression key(R"(\A *("[^"]*"|'[^']*'|.*?) *:(?=\s|\z))");
        return key.match(line).captured();
    }

    static QString trailingComment(const QString &line)
    {
        static const QRegularExpression comment(
            R"((?<=[\s\[{,:])(?:"(?:[^"\\]|\\.)*"|'[^']*')(*SKIP)(*FAIL)|[ \t]+#[^\r]*)");
        return comment.match(line, keyPart(line).size()).captured();
    }

    /// Blank lines and comments before the next key belong to that one. In a block of text, # is text.
    int endOf(int first, int limit) const
    {
        static const QRegularExpression startsBlock(R"(: +[|>][-+\d]* *(#.*)?\r?\z)");
        int blockIndent = std::numeric_limits<int>::max();
        int end = first + 1;
        for (int index = first; index < limit; ++index) {
            const QString content = m_lines[index].trimmed();
            if (content.isEmpty() || (content.startsWith('#') && indentOf(m_lines[index]) <= blockIndent))
                continue;
            if ((content == "..." || content == "---") && indentOf(m_lines[index]) == 0)
                break;
            if (indentOf(m_lines[index]) <= blockIndent)
                blockIndent = m_lines[index].contains(startsBlock) ? indentOf(m_lines[index])
                                                                   : std::numeric_limits<int>::max();
            end = index + 1;
        }
        return end;
    }

    void replace(int first, int count, const QStringList &lines)
    {
        m_lines.remove(first, count);
        for (const QString &line : lines)
            m_lines.insert(first++, line + m_ending.chopped(1));
    }

    const QString m_ending;
    /// The last is empty.
    QStringList m_lines;
};

/// An empty map and a key with nothing after it read alike.
Json withoutEmptyMaps(Json value)
{
    if (!value.is_object())
        return value;
    Json kept = Json::object();
    for (auto &[key, child] : value.get_ref<Json::object_t &>()) {
        if (Json pruned = withoutEmptyMaps(std::move(child)); !pruned.is_null())
            kept[key] = std::move(pruned);
    }
    return kept.empty() ? Json() : kept;
}

} // namespace

Result<QString> withYamlValue(const QString &text, const QStringList &path, const Json &value)
{
    ES_ASSIGN_OR_RETURN(const YamlValue root, YamlValue::parse(withPlainLineEnds(text), {}));
    Json expected = asWritten(root);
    assign(expected, path, asWritten(value));
    if (!root.isInFlowStyle()) {
        YamlLines lines(text);
        lines.set(root, path, value, lines.count());
        const Result<YamlValue> edited = YamlValue::parse(withPlainLineEnds(lines.text()), {});
        if (edited && sameJson(withoutEmptyMaps(asWritten(*edited)), withoutEmptyMaps(expected)))
            return lines.text();
    }
    return fail(ErrorCode::Unsupported,
                compose("%1 is written in a way that cannot be changed from here.", path.join('.')),
                "Change it in the text.");
}

} // namespace es
