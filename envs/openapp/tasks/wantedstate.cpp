#include "wantedstate.h"

#include "core/base/text.h"

#include <QHash>

#include <algorithm>

namespace es::openapp::tasks {
namespace {

/// Takes from `items` one that equals each of `taken`. Gives those of `taken` that it did not find.
Items takeEqual(Items &items, const Items &taken)
{
    QHash<QString, int> owed;
    for (const Item &item : taken)
        ++owed[item.key()];
    const auto settles = [&](const Item &item) {
        int &count = owed[item.key()];
        const bool isOwed = count > 0;
        count -= isOwed ? 1 : 0;
        return isOwed;
    };
    std::erase_if(items, settles);
    Items missing;
    std::ranges::copy_if(taken, std::back_inserter(missing), settles);
    return missing;
}

bool isReply(const Item &item)
{
    return item.sort == Sort::Message && comparable({}, item.fields.value("sender")) != ownSender;
}

Verdict lossOf(const Item &lost, const Items &rest)
{
    const bool remains = std::ranges::any_of(rest, [&](const Item &item) {
        return item.sort == lost.sort
               && (item.name() == lost.name() || (!item.id.isEmpty() && item.id == lost.id));
    });
    return {Verdict::Kind::Failed, compose("The %1 was %2, which the task does not ask for.",
                                           lost.described(), remains ? "changed" : "removed")};
}

Verdict additionOf(const Item &item)
{
    if (item.sort == Sort::Message) {
        return {Verdict::Kind::Failed,
                compose("The message \"%1\" was sent to %2, which the task does not ask for.",
                        shortened(item.name(), 80), shortened(item.fields.value("contact"), 80))};
    }
    return {Verdict::Kind::Failed,
            compose("The %1 was added, which the task does not ask for.", item.described())};
}

} // namespace

Verdict WantedState::judge(const Json &state, const QString &path) const
{
    Items rest = itemsIn(state);
    if (const Items lost = takeEqual(rest, kept); !lost.empty())
        return lossOf(lost.front(), rest);
    for (const auto &[app, data] : otherApps.items()) {
        if (!sameJson(member(state, app), data)) {
            return {Verdict::Kind::Failed,
                    compose("The data of %1 was changed, which the task does not ask for.",
                            shortened(toQString(app), 80))};
        }
    }
    std::erase_if(rest, isReply);

    const Items found = rest;
    Items missing = takeEqual(rest, changed);
    for (const Item &wanted : takeEqual(rest, added)) {
        const auto match =
            std::ranges::find_if(rest, [&](const Item &item) { return fulfils(item, wanted); });
        if (match == rest.end())
            missing.push_back(wanted);
        else
            rest.erase(match);
    }
    const bool isReached = rest.empty() && missing.empty() && (page.isEmpty() || isOnPage(path, page));

    // What is left is neither wanted nor as it was: a near miss, or something that should not be there.
    takeEqual(rest, named);
    // So is a wanted change that stands beside its original.
    Items made = changed;
    takeEqual(made, missing);
    rest.insert(rest.end(), made.begin(), made.end());
    for (const Item &item : rest) {
        const auto countIn = [&](const Items &items) {
            return std::ranges::count(items, item.sort, &Item::sort);
        };
        const bool canBeEdited = item.sort == Sort::Todo || item.sort == Sort::Event;
        const bool isNamedItem = canBeEdited && countIn(found) <= countIn(named);
        const bool isAttemptToAdd = item.sort != Sort::Message && countIn(added) > 0;
        if (!isNamedItem && !isAttemptToAdd)
            return additionOf(item);
    }
    return {isReached ? Verdict::Kind::Reached : Verdict::Kind::Open};
}

bool isOnPage(const QString &path, const QString &page)
{
    const QStringList wanted = page.split('/', Qt::SkipEmptyParts);
    const QStringList found = path.split('/', Qt::SkipEmptyParts);
    return wanted.isEmpty() ? path == "/" : found.mid(0, wanted.size()) == wanted;
}

bool fulfils(const Item &found, const Item &wanted)
{
    return found.key() == wanted.key()
           || (wanted.sort == Sort::Place && found.key().startsWith(wanted.key() + ','));
}

} // namespace es::openapp::tasks
