#pragma once

#include "task.h"

namespace es::openapp::tasks {

/// The fields that count. The first one names the item.
const QStringList &fieldsOf(Sort sort);
/// "to-do", "event"...
QString nounFor(Sort sort);

/// A field's value without what does not count: letter case, extra spaces and the order of invitees.
QString comparable(const QString &field, const QString &value);

/// One entry of an app's list, with every field as text.
struct Item
{
    QString name() const { return fields.value(fieldsOf(sort).first()); }
    /// Equal for items that count as the same.
    QString key() const;
    /// Such as: to-do "Buy milk"
    QString described() const;

    Sort sort = Sort::Todo;
    Fields fields = {};
    /// Only to tell "changed" from "removed" in a reason.
    QString id = {};
};
using Items = std::vector<Item>;

/// Who the agent is in a thread.
inline constexpr const char *ownSender = "you";

/// Everything in the four apps. What has another shape reads as empty.
Items itemsIn(const Json &state);
/// The members of `state` that itemsIn() does not read.
Json otherAppsIn(const Json &state);

} // namespace es::openapp::tasks
