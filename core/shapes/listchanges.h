#pragma once

#include "core/base/json.h"

namespace es {

/// An item's index in a list before and after a step; -1 where it is not in that list.
struct ItemPair
{
    int before = -1;
    int after = -1;

    bool operator==(const ItemPair &) const = default;
};

/// Every item of `after` in its order, with those that were removed near where they stood. Items are known by
/// their `id` if each has its own, and otherwise by what is equal at both ends of the lists.
std::vector<ItemPair> pairItems(const Json &before, const Json &after);

} // namespace es
