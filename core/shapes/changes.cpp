#include "changes.h"

#include "captions.h"
#include "listchanges.h"
#include "places.h"
#include "textparts.h"

#include "core/episode/profile.h"

namespace es {
namespace {

class ChangeList
{
public:
    ChangeList(const Json &before, const Json &after) { compare(before, after, {}, {}); }

    QString text() const
    {
        const QStringList all = m_changes + m_texts + m_clocks;
        return all.isEmpty() ? "nothing"
                             : all.mid(0, mostChanges).join(", ") + (all.size() > mostChanges ? ", …" : "");
    }

private:
    static constexpr qsizetype mostChanges = 8;

    static bool isShort(const Json &value)
    {
        return !value.is_structured() || (isNumberList(value) && value.size() <= 3);
    }

    /// `owner` is the caption of the value around this one, and `name` this one's part of it.
    void compare(const Json &before, const Json &after, const QString &owner, const QString &name)
    {
        if (m_changes.size() > mostChanges || before == after)
            return;
        const QString whole = owner.isEmpty() || name.startsWith('[') ? owner + name : owner + '.' + name;
        if (isShort(before) || isShort(after) || before.type() != after.type())
            return note(owner, name, whole, before, after);
        if (after.is_array())
            return compareItems(before, after, whole, name.toStdString());
        for (auto entry = after.begin(); entry != after.end() && after.size() <= mostNamedFields; ++entry) {
            if (!whole.isEmpty()
                || (entry.key() != "metadata" && entry.key() != "reward" && entry.key() != "done"))
                compare(member(before, entry.key()), *entry, whole, toQString(entry.key()));
        }
        for (auto entry = before.begin(); entry != before.end() && before.size() <= mostNamedFields;
             ++entry) {
            if (!hasMember(after, entry.key()))
                m_changes << compose("%1 is gone", whole.isEmpty() ? toQString(entry.key())
                                                                   : whole + '.' + toQString(entry.key()));
        }
    }

    void compareItems(const Json &before, const Json &after, const QString &whole,
                      const std::string &listName)
    {
        const auto nameOf = [&](const Json &item, int index) {
            const Json &id = idOf(item, listName);
            return compose("[%1]", id.is_null() ? toQString(index) : excerpt(id, longestPhrase));
        };
        if (before.size() == after.size()) {
            for (int index = 0; index < std::ssize(after) && m_changes.size() <= mostChanges; ++index) {
                if (before[index] != after[index])
                    compare(before[index], after[index], whole, nameOf(after[index], index));
            }
            return;
        }
        for (const auto [was, now] : pairItems(before, after)) {
            if (m_changes.size() > mostChanges)
                return;
            if (was >= 0 && now >= 0)
                compare(before[was], after[now], whole, nameOf(after[now], now));
            else if (const Json &item = now < 0 ? before[was] : after[now]; isShort(item))
                m_changes << compose(now < 0 ? "%1 lost %2" : "%1 gained %2", whole, valueCaption(item));
            else
                m_changes << compose(now < 0 ? "%1%2 is gone" : "%1%2 is new", whole,
                                     nameOf(item, std::max(was, now)));
        }
    }

    void note(const QString &owner, const QString &name, const QString &whole, const Json &before,
              const Json &after)
    {
        static const QRegularExpression clock(
            R"((?i)(\A|_)(steps?|timestep|time|tick|turn|elapsed|cumulative)(\z|_))");
        if (stringOf(after).find(' ') != std::string::npos) {
            m_texts << compose("%1 %2", whole, valueCaption(after));
            return;
        }
        const QString change = compose(" %1 → %2", valueCaption(before), valueCaption(after));
        if (name.contains(clock))
            m_clocks << whole + change;
        else
            m_changes << (std::exchange(m_owner, owner) == owner && !name.startsWith('[') ? name : whole)
                             + change;
    }

    QStringList m_changes;
    /// These change with nearly every step, so they come last.
    QStringList m_texts;
    QStringList m_clocks;
    QString m_owner;
};

} // namespace

QString changesCaption(const Turn &before, const Turn &after)
{
    const Json &now = after.observation();
    const Json &earlier = before.observation();
    if (!now.is_object() || !earlier.is_object() || hasMember(now, "tool_name") || looksLikeWebPage(now)
        || isHeavy(now))
        return observationCaption(now);
    return ChangeList(earlier, now).text();
}

} // namespace es
