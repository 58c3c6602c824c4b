#pragma once

#include "task.h"

namespace es::openapp::tasks {

/// The fields that are compared for this sort of item. The first one names the item.
const QStringList &fieldsOf(Sort sort);
/// Returns the noun for messages, such as "to-do" or "event".
QString nounFor(Sort sort);

/// Normalises a field's value for comparison, ignoring letter case, extra spaces and the order of invitees.
QString comparable(const QString &field, const QString &value);

/// One entry of an app's list, with every field as text.
struct Item
{
    QString name() const { return fields.value(fieldsOf(sort).first()); }
    /// Returns a key that is equal for items that count as the same.
    QString key() const;
    /// Describes the item for a message, such as: to-do "Buy milk"
    QString described() const;

    Sort sort = Sort::Todo;
    Fields fields = {};
    /// Used only to tell "changed" from "removed" in a failure's reason.
    QString id = {};
};
using Items = std::vector<Item>;

/// The agent's sender name in a message thread.
inline constexpr const char *ownSender = "you";

/// Returns all items in the four apps. Data of an unexpected shape reads as empty.
Items itemsIn(const Json &state);
/// The members of `state` that itemsIn() does not read.
Json otherAppsIn(const Json &state);

} // namespace es::openapp::tasks
