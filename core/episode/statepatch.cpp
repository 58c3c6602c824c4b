#include "statepatch.h"

#include "fieldpath.h"

#include <cmath>

namespace es {
namespace {

/// Stricter than ==, for which 1 is 1.0, 0.0 is -0.0, and the largest unsigned number is -1.
bool isSameScalar(const Json &one, const Json &other)
{
    return one.is_primitive() && one == other && one.is_number_float() == other.is_number_float()
           && (!one.is_number() || std::signbit(one.get<double>()) == std::signbit(other.get<double>()));
}

class PatchWriter
{
public:
    Json operations = Json::array();

    void compare(const Json &before, const Json &after)
    {
        if (!onlyGrew(before, after)) {
            if (!isSameScalar(before, after))
                write("replace", after);
            return;
        }
        auto earlier = before.begin();
        std::size_t index = 0;
        for (auto entry = after.begin(); entry != after.end(); ++entry, ++index) {
            m_path.emplace_back(after.is_object() ? &entry.key() : nullptr, index);
            if (earlier == before.end())
                write("add", *entry);
            else
                compare(*earlier++, *entry);
            m_path.pop_back();
        }
    }

private:
    /// Both are lists or both maps, and every place in `before` is also in `after`.
    static bool onlyGrew(const Json &before, const Json &after)
    {
        if (!after.is_structured() || before.type() != after.type() || before.size() > after.size())
            return false;
        if (after.is_array())
            return true;
        const auto &earlier = before.get_ref<const Json::object_t &>();
        return std::equal(earlier.begin(), earlier.end(), after.get_ref<const Json::object_t &>().begin(),
                          [](const auto &one, const auto &other) { return one.first == other.first; });
    }

    void write(const char *operation, const Json &value)
    {
        FieldPath path;
        for (const auto &[key, index] : m_path)
            path = childPath(path, key ? *key : std::to_string(index));
        operations.push_back({{"op", operation}, {"path", path}, {"value", value}});
    }

    /// A key, or else an index.
    std::vector<std::pair<const std::string *, std::size_t>> m_path;
};

} // namespace

Json statePatch(const Json &before, const Json &after)
{
    PatchWriter writer;
    writer.compare(before, after);
    return std::move(writer.operations);
}

} // namespace es
