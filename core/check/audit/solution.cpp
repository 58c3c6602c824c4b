#include "solution.h"

#include "answers.h"

#include "core/base/text.h"
#include "core/project/yamlfile.h"
#include "core/server/publishedschemas.h"

#include <QRegularExpression>

namespace es {
namespace {

const QRegularExpression &taskPlaceholder()
{
    static const QRegularExpression placeholder(R"(\{task\.([^{}\s]+)\})");
    return placeholder;
}

QRegularExpression anyWordOf(const char *words)
{
    return QRegularExpression(compose("(^|_)(%1)($|_)", words), QRegularExpression::CaseInsensitiveOption);
}

} // namespace

void TaskFields::add(const Json &object, const QString &prefix)
{
    constexpr std::size_t mostFields = 500;
    for (const auto &[key, value] : membersOf(object)) {
        const QString name = prefix + toQString(key);
        if (value.is_null() || m_fields.size() == mostFields)
            continue;
        if (std::ranges::find(m_fields, name, &Field::first) == m_fields.end())
            m_fields.emplace_back(name, value);
        add(value, name + '.');
    }
}

const Json &TaskFields::operator[](const QString &name) const
{
    static const Json absent;
    auto found = std::ranges::find(m_fields, name, &Field::first);
    if (found == m_fields.end())
        found = std::ranges::find_if(m_fields,
                                     [&](const Field &field) { return field.first.endsWith('.' + name); });
    return found == m_fields.end() ? absent : found->second;
}

QStringList TaskFields::shortNames() const
{
    constexpr qsizetype most = 30;
    QStringList names = mapped(m_fields, [](const Field &field) { return field.first.section('.', -1); });
    names.removeDuplicates();
    return names.mid(0, most);
}

std::string TaskFields::placeholderFor(const QString &name) const
{
    const QString last = name.section('.', -1);
    return compose("{task.%1}", &(*this)[last] == &(*this)[name] ? last : name).toStdString();
}

Result<SolutionTemplate> SolutionTemplate::read(const YamlValue &listed)
{
    constexpr std::size_t mostActions = 1000;
    const QString example = R"(For example: solution: [{answer: "{task.answer}"}])";
    if (listed.exists() && !listed.isList())
        return listed.notA("a list of actions", example);
    SolutionTemplate solution;
    for (const YamlValue &item : listed.children()) {
        const Json action = item.toJson();
        if (!action.is_object())
            return item.notA("an action", example);
        // Without quotes, YAML reads a placeholder as a map.
        static const QRegularExpression unquoted(R"re(\{"(task\.[^"]+|reference)":null\})re");
        if (jsonText(action).contains(unquoted))
            return item.complaint("A placeholder needs quotes around it.", example);
        const Json &arguments = member(action, "arguments");
        solution.actions.push_back(
            hasMember(action, "tool_name")
                ? toolCall(stringOf(action["tool_name"]), arguments.is_object() ? arguments : Json::object())
                : action);
    }
    if (solution.actions.size() > mostActions)
        return listed.complaint(compose("solution has more than %1 actions.", mostActions));
    return solution;
}

SolutionTemplate SolutionTemplate::ofEpisode(std::vector<Json> actions, const TaskFields &fields)
{
    std::vector<TaskFields::Field> named = fields.all();
    std::ranges::stable_partition(named, namesReference, &TaskFields::Field::first);
    bool hasAnswer = false;
    for (Json &action : actions) {
        for (const FieldPath &path : valuePathsOf(action)) {
            Json &value = action[Json::json_pointer(path)];
            // A short value may equal a field such as the task's index by chance.
            const auto field = std::ranges::find_if(named, [&](const TaskFields::Field &each) {
                return isSameAnswer(each.second, value)
                       && (namesReference(each.first) || !isShortAnswer(value)
                           || each.first.section('.', -1) == toQString(leafName(path)));
            });
            if (field == named.end())
                continue;
            value = fields.placeholderFor(field->first);
            hasAnswer = hasAnswer || answerRank(action, path) >= 0;
        }
    }
    if (hasAnswer || actions.empty())
        return {actions};
    Json &last = actions.back();
    const std::vector<FieldPath> paths = valuePathsOf(last);
    const auto best = std::ranges::max_element(paths, {}, std::bind_front(answerRank, last));
    if (best != paths.end() && answerRank(last, *best) >= 0)
        last[Json::json_pointer(*best)] = anyField;
    return {actions};
}

Result<Json> SolutionTemplate::filled(const QString &text, const TaskFields &fields)
{
    QString whole;
    qsizetype end = 0;
    for (const QRegularExpressionMatch &match : taskPlaceholder().globalMatch(text)) {
        const Json &value = fields[match.captured(1)];
        if (value.is_null())
            return fail(ErrorCode::NotFound, compose("The task has no field \"%1\".", match.captured(1)),
                        nearWordHint(match.captured(1), fields.shortNames(), "Its fields are"));
        if (match.capturedLength() == text.size())
            return Result<Json>(tl::in_place, value);
        whole += text.mid(end, match.capturedStart() - end) + plainText(value);
        end = match.capturedEnd();
    }
    return Result<Json>(tl::in_place, (whole + text.mid(end)).toStdString());
}

bool SolutionTemplate::hasPlaceholder(const Json &value)
{
    return value.is_structured() ? std::ranges::any_of(value, hasPlaceholder)
                                 : value == anyField || textOf(value).contains(taskPlaceholder());
}

std::vector<FieldPath> valuePathsOf(const Json &action)
{
    const FieldPath parent = hasMember(action, "tool_name") ? "/arguments" : "";
    std::vector<FieldPath> paths;
    for (const auto &[name, value] : membersOf(valueAt(action, parent))) {
        if (name != "metadata" && !value.is_null())
            paths.push_back(childPath(parent, name));
    }
    return paths;
}

int answerRank(const Json &action, const FieldPath &path)
{
    static const QRegularExpression id = anyWordOf("ids?|index|task_name|path|file(name)?|url");
    static const QRegularExpression aside =
        anyWordOf("type|kind|mode|tool|reason(ing)?|explanation|rationale|thoughts?"
                  "|comments?|notes?|confidence|justification|timeout");
    static const QRegularExpression kind = anyWordOf("type|kind|action|command");
    static const QRegularExpression answering =
        anyWordOf("answer|solution|guess|prediction|submit|submission|final|completion|response");
    static const QRegularExpression content =
        anyWordOf("query|sql|code|text|content|message|value|output|result|word|choice");
    const QString name = toQString(leafName(path));
    if (name.contains(id))
        return idRank;
    if (name.contains(aside))
        return -1;
    QString verb = textOf(member(action, "tool_name"));
    for (const auto &[key, value] : membersOf(action)) {
        if (toQString(key).contains(kind))
            verb += '_' + textOf(value);
    }
    return (name.contains(answering) ? 4
            : name.contains(content) ? 1
                                     : 0)
           + (verb.contains(answering) ? 2 : 0);
}

} // namespace es
