#pragma once

#include "core/episode/fieldpath.h"

namespace es {

class YamlValue;

/// What is known of one task: each field's dotted name, such as "task.answer", with its value.
class TaskFields
{
public:
    using Field = std::pair<QString, Json>;

    /// Adds the members of `object` at every depth. A name that is already known keeps its value.
    void add(const Json &object, const QString &prefix = {});
    const std::vector<Field> &all() const { return m_fields; }
    /// The field with this name, or else the first whose name ends in it. Null if there is none.
    const Json &operator[](const QString &name) const;
    /// The last parts of the first few names, for an error.
    QStringList shortNames() const;
    /// `{task.NAME}`, with as little of the field's name as finds it.
    std::string placeholderFor(const QString &name) const;

private:
    std::vector<Field> m_fields;
};

/// The actions that solve any task. In their texts, `{task.NAME}` stands for a field of the task, and
/// `{reference}` for whichever field earns the top reward.
struct SolutionTemplate
{
    static constexpr const char *anyField = "{reference}";

    /// Reads `envstudio.solution` of a manifest. There are no actions if that is absent.
    static Result<SolutionTemplate> read(const YamlValue &listed);
    /// Replaces each value of the actions that equals a field of their task. If none does, the likeliest
    /// answer of the last action becomes `{reference}`.
    static SolutionTemplate ofEpisode(std::vector<Json> actions, const TaskFields &fields);

    /// The text with its placeholders filled in. A text that is one placeholder gives the field's own value.
    static Result<Json> filled(const QString &text, const TaskFields &fields);
    static bool hasPlaceholder(const Json &value);

    std::vector<Json> actions = {};
};

/// The paths of what an action says: its fields, or a tool call's arguments.
std::vector<FieldPath> valuePathsOf(const Json &action);
inline constexpr int idRank = -2;
/// How likely a value is to be the answer, by its name and that of its tool. It is -1 for a comment or
/// the kind of action, and idRank for what only says where the answer belongs.
int answerRank(const Json &action, const FieldPath &path);

} // namespace es
