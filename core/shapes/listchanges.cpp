#include "listchanges.h"

#include <map>

namespace es {
namespace {

std::optional<std::map<std::string, int>> indicesById(const Json &list)
{
    std::map<std::string, int> indices;
    for (const Json &item : list) {
        const Json &id = member(item, "id");
        if (id.is_null() || !indices.emplace(dumpJson(id), static_cast<int>(indices.size())).second)
            return std::nullopt;
    }
    return indices;
}

/// For each item of `after`, its index in `before`.
std::vector<int> originsOf(const Json &before, const Json &after)
{
    const auto had = static_cast<int>(before.size());
    const auto has = static_cast<int>(after.size());
    std::vector<int> origins(has, -1);
    if (const auto earlier = indicesById(before), later = indicesById(after); earlier && later) {
        for (const auto &[id, index] : *later)
            origins[index] = earlier->contains(id) ? earlier->at(id) : -1;
        return origins;
    }
    const int common = std::min(had, has);
    int head = 0;
    while (head < common && before[head] == after[head])
        ++head;
    int tail = 0;
    while (head + tail < common && before[had - 1 - tail] == after[has - 1 - tail])
        ++tail;
    for (int index = 0; index < has; ++index)
        origins[index] = index >= has - tail ? index + had - has : index < common - tail ? index : -1;
    return origins;
}

} // namespace

std::vector<ItemPair> pairItems(const Json &before, const Json &after)
{
    const std::vector<int> origins = originsOf(before, after);
    std::vector<bool> stays(before.size());
    for (const int origin : origins) {
        if (origin >= 0)
            stays[origin] = true;
    }
    std::vector<ItemPair> pairs;
    int passed = 0;
    const auto addRemovedBefore = [&](int end) {
        for (; passed < end; ++passed) {
            if (!stays[passed])
                pairs.push_back({passed, -1});
        }
    };
    for (int index = 0; index < std::ssize(origins); ++index) {
        addRemovedBefore(origins[index]);
        pairs.push_back({origins[index], index});
    }
    addRemovedBefore(static_cast<int>(before.size()));
    return pairs;
}

} // namespace es
