#include "items.h"

#include "core/base/text.h"

namespace es::openapp::tasks {
namespace {

QString fieldText(const Json &value)
{
    return value.is_null() ? QString() : plainText(value);
}

bool meansDone(const Json &value)
{
    if (value.is_number())
        return value.get<double>() != 0;
    const QString text = fieldText(value).toLower();
    return text == "true" || text == "1";
}

Item recordAsItem(Sort sort, const Json &record)
{
    Item item{sort, {}, fieldText(member(record, "id"))};
    for (const QString &field : fieldsOf(sort)) {
        const Json &value = member(record, field.toStdString());
        item.fields[field] = field != "done" ? fieldText(value) : meansDone(value) ? "true" : "false";
    }
    return item;
}

void appendThread(const Json &thread, Items &items)
{
    const QString contact = fieldText(member(thread, "user"));
    items.push_back({Sort::Contact, {{"name", contact}}});
    for (const Json &message : itemsOf(member(thread, "messages"))) {
        if (const Json::array_t &parts = itemsOf(message); parts.size() >= 2) {
            items.push_back(
                {Sort::Message,
                 {{"text", fieldText(parts[0])}, {"contact", contact}, {"sender", fieldText(parts[1])}}});
        }
    }
}

} // namespace

const QStringList &fieldsOf(Sort sort)
{
    static const std::array<QStringList, 5> fields{
        {{"title", "done"},
         {"title", "date", "location", "description", "url", "invitees", "recurring"},
         {"name"},
         {"text", "contact", "sender"},
         {"name"}}};
    return fields.at(static_cast<std::size_t>(sort));
}

QString nounFor(Sort sort)
{
    return std::array{"to-do", "event", "contact", "message", "place"}.at(static_cast<std::size_t>(sort));
}

QString comparable(const QString &field, const QString &value)
{
    QString folded = value.normalized(QString::NormalizationForm_C).toCaseFolded().simplified();
    if (field != "invitees")
        return folded;
    QStringList names = folded.split(',');
    for (QString &name : names)
        name = name.trimmed();
    names.removeAll(QString());
    names.sort();
    return names.join(',');
}

QString Item::key() const
{
    // A comparable value has no line break, so the parts cannot run into each other.
    QString key = nounFor(sort);
    for (const QString &field : fieldsOf(sort))
        key += '\n' + comparable(field, fields.value(field));
    return key;
}

QString Item::described() const
{
    const QString thread =
        sort == Sort::Message ? " in the thread with " + shortened(fields.value("contact"), 80) : QString();
    return compose("%1 \"%2\"%3", nounFor(sort), shortened(name(), 80), thread);
}

Items itemsIn(const Json &state)
{
    Items items;
    for (const auto &[app, sort] :
         {std::pair("todo", Sort::Todo), {"calendar", Sort::Event}, {"map", Sort::Place}}) {
        for (const Json &record : itemsOf(member(state, app)))
            items.push_back(recordAsItem(sort, record));
    }
    for (const Json &thread : itemsOf(member(state, "messenger")))
        appendThread(thread, items);
    return items;
}

Json otherAppsIn(const Json &state)
{
    Json others = Json::object();
    if (!state.is_object())
        return others;
    for (const auto &[app, data] : state.items()) {
        if (app != "todo" && app != "calendar" && app != "messenger" && app != "map")
            others[app] = data;
    }
    return others;
}

} // namespace es::openapp::tasks
