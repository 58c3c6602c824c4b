#include "spacecard.h"

#include "core/base/text.h"
#include "core/edit/yamledit.h"
#include "core/project/yamlfile.h"

#include <QRegularExpression>

namespace es {
namespace {

bool isCardColour(const QString &name)
{
    return QStringList{"red", "yellow", "green", "blue", "indigo", "purple", "pink", "gray"}.contains(name);
}

QStringList tagsOf(const YamlValue &matter)
{
    QStringList tags = mapped(matter["tags"].oneOrMany(), &YamlValue::text);
    tags.removeAll(QString());
    return tags;
}

} // namespace

Result<SpaceCard> SpaceCard::parse(const QString &readme, const QString &path)
{
    static const QRegularExpression block(R"(\A\s*---[ \t]*\n((?s:.*?\n)??)---[ \t]*(?:\n|\z))");
    static const QRegularExpression cardKey(R"(^\W?(title|sdk|emoji|app_port|tags)\W?\s*:)",
                                            QRegularExpression::MultilineOption
                                                | QRegularExpression::CaseInsensitiveOption);
    SpaceCard card;
    card.m_path = path;
    card.m_body = readme;
    const QRegularExpressionMatch found = block.match(readme);
    if (!found.hasMatch())
        return card;
    const QString matter = found.captured(1);
    // Blank lines are put before the front matter, so that an error names the README's own line.
    const QString padding(readme.left(found.capturedStart(1)).count('\n'), '\n');
    const Result<YamlValue> parsed = YamlValue::parse(padding + matter, path);
    if (!parsed && matter.contains(cardKey))
        return Failure(parsed.error());
    if (parsed || matter.trimmed().isEmpty()) {
        card.m_matter = matter;
        card.m_body = readme.mid(found.capturedEnd());
    }
    return card;
}

bool SpaceCard::hasTag(const QString &tag) const
{
    return YamlValue::parse(m_matter, m_path).map(tagsOf).value_or(QStringList()).contains(tag);
}

QString SpaceCard::keyWithBadColour() const
{
    for (const char *key : {"colorFrom", "colorTo"}) {
        if (!value(key).isEmpty() && !isCardColour(value(key)))
            return key;
    }
    return {};
}

QString SpaceCard::value(const QString &key) const
{
    return YamlValue::parse(m_matter, m_path)
        .map([&](const YamlValue &root) { return root[key].text(); })
        .value_or(QString());
}

Result<QString> SpaceCard::completed(const QString &title, int port, const QString &basePath) const
{
    const QString start = m_matter.trimmed().isEmpty() ? QString("sdk: docker\n") : m_matter;
    ES_ASSIGN_OR_RETURN(const YamlValue written, YamlValue::parse(start, m_path));
    Json tags = jsonList(tagsOf(written));
    const bool isTagged = hasTag("openenv");
    if (!isTagged)
        tags.push_back("openenv");

    Json wanted{{"title", (value("title").isEmpty() ? title : value("title")).toStdString()},
                {"sdk", "docker"},
                {"app_port", port},
                {"base_path", basePath.isEmpty() ? Json() : Json(basePath.toStdString())},
                {"tags", tags}};
    // Releases of "openenv push" wrote colours that the Hub rejects.
    for (const char *key : {"colorFrom", "colorTo"}) {
        if (written[key].exists())
            wanted[key] =
                (isCardColour(value(key).toLower()) ? value(key).toLower() : QString("blue")).toStdString();
    }
    Result<QString> matter = start;
    for (const auto &entry : wanted.items()) {
        const QString key = toQString(entry.key());
        const YamlValue old = written[key];
        const bool isSame = key == "tags"       ? isTagged && old.isList()
                            : key == "app_port" ? old.isBare() && old.text() == toQString(port)
                                                : old.text() == textOf(entry.value());
        const auto set = [&](const Json &value) {
            matter = matter.and_then([&](const QString &text) { return withYamlValue(text, {key}, value); });
        };
        // We read keys in any letter case, and the Hub does not.
        if (old.name() != key)
            set(nullptr);
        if (old.name() != key || !isSame)
            set(entry.value());
    }
    if (!matter)
        return fail(matter.error().code, matter.error().message, matter.error().hint, m_path);
    const bool needsGap = m_matter.isEmpty() && !m_body.startsWith('\n');
    return compose("---\n%1%2---\n%3%4", *matter, matter->endsWith('\n') ? "" : "\n", needsGap ? "\n" : "",
                   m_body);
}

} // namespace es
