#include "preferences.h"

#include "core/base/userfolders.h"

namespace es {
namespace {

/// The file may have been edited, so nothing in it is taken on trust.
std::optional<bool> flagOf(const Json &value)
{
    return value.is_boolean() ? std::optional(value.get<bool>()) : std::nullopt;
}

int sideOf(const Json &value)
{
    return static_cast<int>(std::clamp<double>(numberOf(value).value_or(0), 0, BoardStyle::largestSide));
}

} // namespace

QString environmentKey(const EpisodeHeader &header)
{
    QStringList parts;
    for (const auto &[name, schema] :
         membersOf(member(member(header.description.schemas, "action"), "properties")))
        parts.append(toQString(name));
    if (!header.target.contains("://") || (header.description.ownName().isEmpty() && parts.isEmpty()))
        return header.target;
    return textOf(member(header.description.metadata, "name")) + '\n' + parts.join('\n');
}

void Preferences::setEnvironment(const EpisodeHeader &header)
{
    const QString before = m_settingsKey + jsonText(m_values);
    m_settingsKey = "environments/" + shortHash(environmentKey(header).toUtf8());
    read();
    if (before != m_settingsKey + jsonText(m_values))
        emit changed();
}

void Preferences::read()
{
    m_values = parseJson(m_settings.value(m_settingsKey).toString()).value_or(nullptr);
    if (!m_values.is_object())
        m_values = Json::object();
}

void Preferences::write(const char *group, const std::string &name, const Json &value)
{
    if (m_settingsKey.isEmpty())
        return;
    // Another Preferences may have written since.
    read();
    Json &entries = m_values[group];
    if (!entries.is_object())
        entries = Json::object();
    if (value.is_null())
        entries.erase(name);
    else
        entries[name] = value;
    m_settings.setValue(m_settingsKey, jsonText(m_values));
    emit changed();
}

ChosenViews Preferences::chosenViews() const
{
    ChosenViews chosen;
    for (const auto &[path, kind] : membersOf(member(m_values, "views")))
        chosen[path] = stringOf(kind);
    return chosen;
}

void Preferences::chooseView(const FieldPath &path, const std::optional<std::string> &kind)
{
    write("views", path, kind ? Json(*kind) : Json());
    if (kind && *kind != viewkind::hidden)
        setOpenView({*kind, path});
}

std::optional<View> Preferences::openView() const
{
    const Json &open = member(member(m_values, "stage"), "open");
    const std::string kind = stringOf(member(open, "kind"));
    return kind.empty() ? std::nullopt : std::optional(View{kind, stringOf(member(open, "path"))});
}

void Preferences::setOpenView(const View &view)
{
    write("stage", "open", {{"kind", view.kind}, {"path", view.path}});
}

BoardStyle Preferences::boardStyle(const FieldPath &path) const
{
    const Json &kept = member(member(m_values, "boards"), path);
    BoardStyle style{sideOf(member(kept, "rows")), sideOf(member(kept, "columns")),
                     flagOf(member(kept, "first_is_row")), flagOf(member(kept, "counts_upward"))};
    for (const auto &[value, look] : membersOf(member(kept, "looks")))
        style.looks[toQString(value)] = {textOf(member(look, "color")), textOf(member(look, "symbol"))};
    return style;
}

void Preferences::setBoardStyle(const FieldPath &path, const BoardStyle &style)
{
    Json kept{{"rows", style.rows}, {"columns", style.columns}};
    if (style.firstIsRow)
        kept["first_is_row"] = *style.firstIsRow;
    if (style.countsUpward)
        kept["counts_upward"] = *style.countsUpward;
    for (const auto &[value, look] : style.looks)
        kept["looks"][value.toStdString()] = {{"color", look.color.toStdString()},
                                              {"symbol", look.symbol.toStdString()}};
    write("boards", path, style == BoardStyle() ? Json() : kept);
}

std::vector<FieldPath> Preferences::pins() const
{
    std::vector<FieldPath> paths;
    for (const auto &[path, pinned] : membersOf(member(m_values, "pins")))
        paths.push_back(path);
    return paths;
}

void Preferences::setPinned(const FieldPath &path, bool pinned)
{
    write("pins", path, pinned ? Json(true) : Json());
}

void Preferences::bindKey(const QString &key, const Json &action)
{
    write("keys", key.toStdString(), action);
}

IgnoreRules Preferences::ignored() const
{
    const Json &kept = member(member(m_values, "compare"), "ignored");
    IgnoreRules rules{flagOf(member(kept, "ids_and_times")).value_or(true)};
    rules.paths += textsOf(member(kept, "paths"));
    return rules;
}

void Preferences::setIgnored(const IgnoreRules &rules)
{
    write("compare", "ignored", {{"ids_and_times", rules.idsAndTimes}, {"paths", jsonList(rules.paths)}});
}

} // namespace es
