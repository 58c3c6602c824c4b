#include "posing.h"

#include "placeholders.h"

#include "core/base/text.h"

#include <QHash>
#include <QSet>

#include <envstudio/random.h>

#include <algorithm>

namespace es::openapp::tasks {
namespace {

constexpr int mostDraws = 1000;

Failure misfit(const QString &message, const QString &hint = {})
{
    return fail(ErrorCode::InvalidInput, message, hint);
}

QString nameKey(const Item &item)
{
    return nounFor(item.sort) + '\n' + comparable({}, item.name());
}

/// What a person tells two items apart by.
QString identityOf(const Item &item)
{
    return nameKey(item) + '\n' + item.fields.value("date");
}

/// The forms of our own apps refuse a longer text.
Result<> checkLengths(const Item &item)
{
    for (const auto &[field, longest] : {std::pair("title", 200),
                                         {"location", 200},
                                         {"invitees", 500},
                                         {"url", 500},
                                         {"text", 1000},
                                         {"description", 2000}}) {
        if (item.fields.value(field).toUcs4().size() > longest) {
            return misfit(compose("The %1 of the %2 is longer than the limit of %3 characters.", field,
                                  nounFor(item.sort), longest),
                          "Shorten it.");
        }
    }
    return {};
}

/// A goal names an item by its name, so that name must be the item's alone.
Items withOwnNames(Items items)
{
    QHash<QString, int> uses;
    for (const Item &item : items)
        ++uses[nameKey(item)];
    std::erase_if(
        items, [&](const Item &item) { return uses[nameKey(item)] > 1 || item.name().trimmed().isEmpty(); });
    return items;
}

class Poser
{
public:
    Poser(const Task &task, const Scene &scene, std::uint64_t seed)
        : m_task(task),
          m_scene(scene),
          m_start(itemsIn(scene.state)),
          m_pickable(withOwnNames(m_start)),
          m_places(itemsIn({{"map", scene.places}})),
          m_random(seed)
    {
        // Otherwise the picks would follow the draws that made the apps' data, and each other across tasks.
        for (const QChar letter : task.name)
            m_random = envstudio::Random(m_random.next() ^ letter.unicode());
    }

    Result<Posed> draw()
    {
        m_values.clear();
        m_picked.clear();
        for (const Pick &pick : m_task.picks) {
            if (!pick.isItem())
                m_values[pick.name] = drawText(pick);
            else
                ES_RETURN_IF_FAILED(drawItem(pick));
        }
        WantedState wanted;
        wanted.kept = m_start;
        wanted.otherApps = otherAppsIn(m_scene.state);
        for (const Want &want : m_task.wants)
            ES_RETURN_IF_FAILED(note(want, wanted));
        return checkForTwins(wanted).and_then([&]() -> Result<Posed> {
            if (wanted.judge(m_scene.state, "/").kind != Verdict::Kind::Open)
                return misfit("Its goal is reached before the first step.");
            return Posed{filledIn(m_task.goal, m_values), std::move(wanted)};
        });
    }

private:
    bool hasOwnApps() const { return !m_places.empty(); }

    QString drawText(const Pick &pick)
    {
        if (pick.source == Pick::Source::Days)
            return m_scene.today.addDays(m_random.between(pick.firstDay, pick.lastDay)).toString(Qt::ISODate);
        return filledIn(pick.options.at(m_random.between(0, pick.options.size() - 1)), m_values);
    }

    Result<> drawItem(const Pick &pick)
    {
        const bool isUnsaved = pick.source == Pick::Source::UnsavedPlaces;
        if (isUnsaved && !hasOwnApps()) {
            return misfit("Another server does not say which places its map can find.",
                          "Pick the place from a list of names instead.");
        }
        std::vector<const Item *> fitting;
        for (const Item &item : isUnsaved ? m_places : m_pickable) {
            if (item.sort == pick.sort && passes(item, pick.where) && !(isUnsaved && holds(m_start, item))
                && std::ranges::none_of(m_picked, [&](const Item *other) { return other == &item; }))
                fitting.push_back(&item);
        }
        if (fitting.empty())
            return misfit(compose("No %1 fits the pick \"%2\".", nounFor(pick.sort), pick.name));
        const Item *item = m_random.pick(fitting);
        m_picked[pick.name] = item;
        m_values[pick.name] = item->name();
        for (const auto &[field, value] : item->fields.asKeyValueRange())
            m_values[pick.name + '.' + field] = value;
        return {};
    }

    bool passes(const Item &item, const Fields &where) const
    {
        return std::ranges::all_of(where.keys(), [&](const QString &field) {
            const QString found = comparable(field, item.fields.value(field));
            const QString wanted = comparable(field, filledIn(where.value(field), m_values));
            const QDate date = field == "date" ? QDate::fromString(found, Qt::ISODate) : QDate();
            return date.isValid() && wanted == "future" ? date > m_scene.today
                   : date.isValid() && wanted == "past" ? date < m_scene.today
                                                        : found == wanted;
        });
    }

    static bool holds(const Items &items, const Item &wanted)
    {
        return std::ranges::any_of(
            items, [&](const Item &item) { return item.sort == wanted.sort && fulfils(item, wanted); });
    }

    Item withFields(Item item, const Fields &fields) const
    {
        for (const auto &[field, value] : fields.asKeyValueRange())
            item.fields[field] = filledIn(value, m_values);
        return item;
    }

    Result<> note(const Want &want, WantedState &wanted) const
    {
        if (want.kind == Want::Kind::Open) {
            wanted.page = filledIn(want.subject, m_values);
            return checkPage(wanted.page);
        }
        if (want.kind == Want::Kind::Add) {
            wanted.added.push_back(
                withFields({want.sort, {{"done", "false"}, {"sender", ownSender}}}, want.fields));
            return checkCanBeMade(wanted.added.back());
        }
        const Item &before = *m_picked.value(want.subject);
        std::erase_if(wanted.kept, [&](const Item &item) { return nameKey(item) == nameKey(before); });
        wanted.named.push_back(before);
        if (want.kind == Want::Kind::Remove)
            return {};
        wanted.changed.push_back(withFields(before, want.fields));
        if (wanted.changed.back().key() == before.key())
            return misfit(compose("The %1 is as it should be already.", before.described()));
        return checkCanBeMade(wanted.changed.back());
    }

    Result<> checkPage(const QString &page) const
    {
        const QStringList apps{"/", "/todo", "/calendar", "/messages", "/maps"};
        if (hasOwnApps()
            && std::ranges::none_of(apps, [&](const QString &app) { return isOnPage(page, app); }))
            return misfit(compose("No app has the page %1.", page),
                          compose("The apps are at %1.", apps.join(", ")));
        return {};
    }

    Result<> checkCanBeMade(const Item &item) const
    {
        const QString date = item.fields.value("date");
        const QString done = comparable({}, item.fields.value("done"));
        const Item contact{Sort::Contact, {{"name", item.fields.value("contact")}}};
        if (item.name().trimmed().isEmpty())
            return misfit(
                compose("The %1 would have no %2.", nounFor(item.sort), fieldsOf(item.sort).first()));
        if (item.sort == Sort::Todo && done != "true" && done != "false")
            return misfit(compose("done should be true or false, not \"%1\".", done));
        if (item.sort == Sort::Event && !QDate::fromString(date, "yyyy-MM-dd").isValid())
            return misfit(compose("\"%1\" is not a date.", date), "Write it as YYYY-MM-DD.");
        if (const QString repeat = comparable({}, item.fields.value("recurring"));
            hasOwnApps() && !QStringList{"", "weekly", "monthly", "yearly"}.contains(repeat))
            return misfit(compose("recurring should be weekly, monthly or yearly, not \"%1\".", repeat));
        if (item.sort == Sort::Message && !holds(m_start, contact)) {
            return misfit(compose("There is no %1.", contact.described()),
                          "Contacts differ from seed to seed, so pick one with {from: contacts}.");
        }
        if (item.sort == Sort::Place && hasOwnApps() && !holds(m_places, item)) {
            const QStringList names = mapped(m_places, &Item::name);
            return misfit(compose("The map has no %1.", item.described()),
                          compose("It has %1.", names.join(", ")));
        }
        return hasOwnApps() ? checkLengths(item) : Result<>();
    }

    /// A second item of the same name could not be told from the first, and the map refuses one.
    static Result<> checkForTwins(const WantedState &wanted)
    {
        QSet<QString> taken;
        for (const Item &item : wanted.kept)
            taken.insert(identityOf(item));
        for (const Items *items : {&wanted.changed, &wanted.added}) {
            for (const Item &item : *items) {
                if (item.sort != Sort::Message
                    && (taken.contains(identityOf(item)) || holds(wanted.kept, item)))
                    return misfit(compose("The %1 is there already.", item.described()));
                taken.insert(identityOf(item));
            }
        }
        return {};
    }

    const Task &m_task;
    const Scene &m_scene;
    const Items m_start;
    const Items m_pickable;
    const Items m_places;
    envstudio::Random m_random;
    /// By placeholder.
    Fields m_values;
    QHash<QString, const Item *> m_picked;
};

} // namespace

Result<Posed> pose(const Task &task, const Scene &scene, std::uint64_t seed)
{
    Poser poser(task, scene, seed);
    Result<Posed> posed = poser.draw();
    for (int draws = 1; !posed && draws < mostDraws; ++draws)
        posed = poser.draw();
    return posed;
}

} // namespace es::openapp::tasks
