#include "preferences.h"

#include "core/base/userfolders.h"

namespace es {
namespace {

constexpr std::array lookGroups{"views", "boards"};

/// The file may have been edited, so nothing in it is taken on trust.
std::optional<bool> flagOf(const Json &value)
{
    return value.is_boolean() ? std::optional(value.get<bool>()) : std::nullopt;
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
    m_target = header.target;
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

void Preferences::setProjectLooks(const QString &target, const Json &looks)
{
    if (std::exchange(m_projectTarget, target) != target || m_projectLooks != looks) {
        m_projectLooks = looks;
        emit changed();
    }
}

Json Preferences::looks(const char *group) const
{
    Json all = Json::object();
    for (const Json *holder :
         std::array<const Json *, 2>{m_target == m_projectTarget ? &m_projectLooks : nullptr, &m_values}) {
        if (holder && member(*holder, group).is_object())
            all.update((*holder)[group]);
    }
    return all;
}

Json Preferences::allLooks() const
{
    Json all;
    for (const char *group : lookGroups)
        all[group] = looks(group).empty() ? Json() : looks(group);
    return all;
}

void Preferences::forgetLooks()
{
    for (const char *group : lookGroups) {
        for (const Json own = member(m_values, group); const auto &entry : membersOf(own))
            write(group, entry.first, nullptr);
    }
}

ChosenViews Preferences::chosenViews() const
{
    return chosenViewsIn(looks("views"));
}

void Preferences::chooseView(const FieldPath &path, const std::optional<std::string> &kind)
{
    write("views", path, kind ? Json(*kind) : Json());
    if (kind && *kind != viewkind::hidden)
        setOpenView({*kind, path});
}

std::optional<View> Preferences::openView(Pane pane) const
{
    const Json &open = member(member(m_values, "stage"), pane == Pane::First ? "open" : "beside");
    const std::string kind = stringOf(member(open, "kind"));
    return kind.empty() ? std::nullopt : std::optional(View{kind, stringOf(member(open, "path"))});
}

void Preferences::setOpenView(const View &view, Pane pane)
{
    write("stage", pane == Pane::First ? "open" : "beside", {{"kind", view.kind}, {"path", view.path}});
}

void Preferences::setSplit(bool isSplit)
{
    write("stage", "split", isSplit ? Json(true) : Json());
}

BoardStyle Preferences::boardStyle(const FieldPath &path) const
{
    return BoardStyle::fromJson(member(looks("boards"), path));
}

void Preferences::setBoardStyle(const FieldPath &path, const BoardStyle &style)
{
    write("boards", path, style.toJson());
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
