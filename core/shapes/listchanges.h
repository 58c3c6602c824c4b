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

/// Pairs every item of `after` in order, and lists removed items near their old position. Items are matched
/// by `id` if each has a unique one, and otherwise by the lists' common prefix and suffix.
std::vector<ItemPair> pairItems(const Json &before, const Json &after);

} // namespace es
