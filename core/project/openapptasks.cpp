#include "openapptasks.h"

#include "core/base/text.h"
#include "envs/openapp/tasks/items.h"
#include "envs/openapp/tasks/placeholders.h"

#include <QRegularExpression>

#include <cmath>

namespace es {
namespace {

class TaskReader
{
    using Fields = openapp::tasks::Fields;
    using Pick = openapp::tasks::Pick;
    using Sort = openapp::tasks::Sort;
    using Want = openapp::tasks::Want;

public:
    Result<openapp::Task> read(const YamlValue &task)
    {
        m_task = {.name = task.name(), .place = task.place()};
        return checkName(task, "task")
            .and_then([&] { return task.allowOnly({"goal", "pick", "want"}); })
            .and_then([&] { return readPicks(task["pick"]); })
            .and_then([&] { return readSentence(task["goal"], m_task.goal); })
            .and_then([&] { return readWants(task["want"]); })
            .map([&] { return m_task; });
    }

private:
    static Result<> checkName(const YamlValue &entry, const char *what)
    {
        static const QRegularExpression allowed(R"(\A[\w-]{1,64}\z)",
                                                QRegularExpression::UseUnicodePropertiesOption);
        if (allowed.match(entry.name()).hasMatch())
            return {};
        return entry.complaint(compose("\"%1\" cannot be a %2's name.", shortened(entry.name(), 70), what),
                               "Use up to 64 letters, digits, underscores and hyphens.");
    }

    Result<> readText(const YamlValue &value, QString &text) const
    {
        // To YAML, {name} without quotes is a map with one key and no value.
        const std::vector<YamlValue> parts = value.children();
        const bool isBarePlaceholder = value.isMap() && parts.size() == 1 && !parts.front().exists();
        if (!isBarePlaceholder && (value.isMap() || value.isList()))
            return value.notA("a text",
                              "Put quotes round a text that holds a colon or starts with a bracket.");
        text = isBarePlaceholder ? '{' + parts.front().name() + '}' : value.text().trimmed();
        const Result<QStringList> used = openapp::tasks::placeholdersIn(text);
        if (!used)
            return value.complaint(used.error().message, used.error().hint);
        for (const QString &name : *used) {
            if (!m_placeholders.contains(name)) {
                return value.complaint(compose("{%1} is not picked before it is used.", shortened(name, 70)),
                                       m_placeholders.isEmpty()
                                           ? "Give it a value under pick, or write a plain brace twice."
                                           : nearWordHint(name, m_placeholders, "The placeholders here are"));
            }
        }
        return {};
    }

    Result<> readSentence(const YamlValue &value, QString &text) const
    {
        return readText(value, text).and_then([&]() -> Result<> {
            if (text.isEmpty())
                return value.complaint(
                    compose("The task %1 needs a text for \"%2\".", m_task.name, value.name()));
            return {};
        });
    }

    Result<> readFields(const YamlValue &map, Sort sort, Fields &fields) const
    {
        Result<> read = map.allowOnly(openapp::tasks::fieldsOf(sort));
        for (const YamlValue &entry : map.children()) {
            const QString field = entry.name().toLower();
            read = read.and_then([&] { return readText(entry, fields[field]); });
            if (read && field == "done" && !fields[field].contains('{'))
                read =
                    entry.boolean(false).map([&](bool isDone) { fields[field] = isDone ? "true" : "false"; });
        }
        return read;
    }

    Result<> readPicks(const YamlValue &picks)
    {
        if (picks.exists() && !picks.isMap())
            return picks.notA("a map from names to choices", "For example: todo: {from: todos}");
        for (const YamlValue &entry : picks.children()) {
            Pick pick{entry.name()};
            if (Result<> read = checkName(entry, "pick").and_then([&] { return readPick(entry, pick); });
                !read)
                return read;
            m_placeholders.append(pick.name);
            for (const QString &field : pick.isItem() ? openapp::tasks::fieldsOf(pick.sort) : QStringList())
                m_placeholders.append(pick.name + '.' + field);
            m_task.picks.push_back(pick);
        }
        return {};
    }

    Result<> readPick(const YamlValue &entry, Pick &pick) const
    {
        if (!entry.isMap())
            return readOptions(entry, pick);
        if (const YamlValue days = entry["days_from_today"]; days.exists())
            return entry.allowOnly({"days_from_today"}).and_then([&] { return readDays(days, pick); });
        return entry.allowOnly({"from", "where", "days_from_today"})
            .and_then([&] {
                return entry["from"].oneOf({"todos", "events", "contacts", "saved_places", "unsaved_places"});
            })
            .and_then([&](qsizetype index) {
                constexpr std::array sorts{Sort::Todo, Sort::Event, Sort::Contact, Sort::Place, Sort::Place};
                pick.sort = sorts.at(index);
                pick.source =
                    index == std::ssize(sorts) - 1 ? Pick::Source::UnsavedPlaces : Pick::Source::Items;
                return readFields(entry["where"], pick.sort, pick.where);
            });
    }

    Result<> readOptions(const YamlValue &entry, Pick &pick) const
    {
        for (const YamlValue &option : entry.oneOrMany())
            ES_RETURN_IF_FAILED(readSentence(option, pick.options.emplace_back()));
        if (pick.options.isEmpty())
            return entry.complaint(compose("%1 has nothing to pick from.", pick.name),
                                   "Give it a list of texts.");
        return {};
    }

    static Result<> readDays(const YamlValue &range, Pick &pick)
    {
        constexpr int farthest = 3650;
        std::vector<int> days;
        for (const YamlValue &end : range.oneOrMany()) {
            const double day = end.number(farthest + 1).value_or(farthest + 1);
            if (std::abs(day) > farthest || std::trunc(day) != day) {
                return end.complaint(compose("A day should be a whole number from -%1 to %1, not \"%2\".",
                                             farthest, shortened(end.text(), 40)),
                                     "Write a range like [1, 14].");
            }
            days.push_back(static_cast<int>(day));
        }
        if (days.empty() || days.size() > 2 || days.front() > days.back())
            return range.notA("one number, or the first and the last", "Write a range like [1, 14].");
        pick.source = Pick::Source::Days;
        pick.firstDay = days.front();
        pick.lastDay = days.back();
        return {};
    }

    Result<> readWants(const YamlValue &wants)
    {
        for (const YamlValue &entry : wants.oneOrMany()) {
            Want want;
            ES_RETURN_IF_FAILED(readWant(entry, want));
            const auto clashes = [&](const Want &other) {
                return want.kind == Want::Kind::Open
                           ? other.kind == want.kind
                           : !want.subject.isEmpty() && other.subject == want.subject;
            };
            if (std::ranges::any_of(m_task.wants, clashes)) {
                return entry.complaint(want.kind == Want::Kind::Open
                                           ? "A task can end on only one page."
                                           : compose("%1 is changed or removed twice.", want.subject));
            }
            m_task.wants.push_back(want);
        }
        if (m_task.wants.empty()) {
            return wants.complaint(compose("The task %1 wants nothing.", m_task.name),
                                   "Under want, list what to add, change, remove, send or open.");
        }
        return {};
    }

    Result<> readWant(const YamlValue &entry, Want &want) const
    {
        ES_RETURN_IF_FAILED(entry.allowOnly({"add", "change", "remove", "send", "open", "with", "to"}));
        if (entry["add"].exists())
            return entry.allowOnly({"add", "with"}).and_then([&] { return readAddition(entry, want); });
        if (entry["change"].exists())
            return entry.allowOnly({"change", "with"}).and_then([&] { return readChange(entry, want); });
        if (entry["remove"].exists()) {
            want.kind = Want::Kind::Remove;
            return entry.allowOnly({"remove"}).and_then([&] { return readSubject(entry["remove"], want); });
        }
        if (entry["send"].exists()) {
            want.sort = Sort::Message;
            return entry.allowOnly({"send", "to"})
                .and_then([&] { return readSentence(entry["send"], want.fields["text"]); })
                .and_then([&] { return readSentence(entry["to"], want.fields["contact"]); });
        }
        if (entry["open"].exists())
            return entry.allowOnly({"open"}).and_then([&] { return readPage(entry["open"], want); });
        return entry.complaint("This says nothing to add, change, remove, send or open.");
    }

    Result<> readAddition(const YamlValue &entry, Want &want) const
    {
        return entry["add"]
            .oneOf({"todo", "event", "place"})
            .and_then([&](qsizetype index) {
                want.sort = std::array{Sort::Todo, Sort::Event, Sort::Place}.at(index);
                return readFields(entry["with"], want.sort, want.fields);
            })
            .and_then([&]() -> Result<> {
                const QStringList needed =
                    openapp::tasks::fieldsOf(want.sort).first(want.sort == Sort::Event ? 2 : 1);
                for (const QString &field : needed) {
                    if (want.fields.value(field).isEmpty()) {
                        return entry["with"].complaint(
                            compose("A new %1 needs a %2.", openapp::tasks::nounFor(want.sort), field),
                            compose("Give it as with: {%1: ...}", field));
                    }
                }
                return {};
            });
    }

    Result<> readChange(const YamlValue &entry, Want &want) const
    {
        want.kind = Want::Kind::Change;
        return readSubject(entry["change"], want).and_then([&]() -> Result<> {
            if (want.sort == Sort::Place)
                return entry.complaint("A place can be added or removed, but not changed.");
            if (entry["with"].children().empty())
                return entry["with"].notA("the fields that change", "For example: with: {done: true}");
            return readFields(entry["with"], want.sort, want.fields);
        });
    }

    Result<> readSubject(const YamlValue &value, Want &want) const
    {
        ES_RETURN_IF_FAILED(readText(value, want.subject));
        want.subject = want.subject.remove('{').remove('}').trimmed();
        QStringList names;
        for (const Pick &pick : m_task.picks) {
            if (pick.source != Pick::Source::Items || pick.sort == Sort::Contact)
                continue;
            if (pick.name == want.subject) {
                want.sort = pick.sort;
                return {};
            }
            names.append(pick.name);
        }
        return value.complaint(
            compose("\"%1\" is not a pick from todos, events or saved_places.", shortened(want.subject, 70)),
            names.isEmpty() ? "Pick the item first, for example: todo: {from: todos}"
                            : nearWordHint(want.subject, names, "This task has"));
    }

    Result<> readPage(const YamlValue &value, Want &want) const
    {
        want.kind = Want::Kind::Open;
        return readText(value, want.subject).and_then([&]() -> Result<> {
            if (!want.subject.startsWith('/') || want.subject.contains('?') || want.subject.contains('#'))
                return value.notA("a path with no query", "Write it like /calendar.");
            return {};
        });
    }

    openapp::Task m_task;
    QStringList m_placeholders;
};

} // namespace

Result<> readOpenAppTasks(const YamlValue &written, std::vector<openapp::Task> &tasks)
{
    if (!written.isMap())
        return written.notA("a map from names to tasks", "Write each name as a key, with no dash before it.");
    for (const YamlValue &entry : written.children()) {
        ES_ASSIGN_OR_RETURN(const openapp::Task task, TaskReader().read(entry));
        const auto same = std::ranges::find_if(tasks, [&](const openapp::Task &other) {
            return other.name.compare(task.name, Qt::CaseInsensitive) == 0;
        });
        (same == tasks.end() ? tasks.emplace_back() : *same) = task;
    }
    return {};
}

} // namespace es
