#include "field.h"

#include <numeric>

namespace es {
namespace {

int countIn(const Json &value)
{
    constexpr double most = 1 << 20;
    return value.is_number_integer() && value.get<double>() >= 1 && value.get<double>() <= most
               ? value.get<int>()
               : 0;
}

/// A copy of the start of `value`, about `budget` characters long as JSON.
Json abridged(const Json &value, qsizetype &budget)
{
    budget -= 2;
    if (const auto *text = value.get_ptr<const std::string *>()) {
        std::string start = text->substr(0, 4 * std::max<qsizetype>(budget, 1));
        budget -= std::ssize(start) / 4;
        return start;
    }
    if (!value.is_structured())
        return value;
    Json copy(value.type());
    for (auto entry = value.begin(); entry != value.end() && budget > 0; ++entry) {
        if (value.is_array()) {
            copy.push_back(abridged(*entry, budget));
        } else {
            budget -= std::ssize(entry.key()) / 4;
            copy.get_ref<Json::object_t &>().emplace_back(entry.key(), abridged(*entry, budget));
        }
    }
    return copy;
}

/// Indented, except that a list of scalars stays on one line, so that a board reads as one.
void writeIndented(const Json &value, int indent, int depth, std::string &out)
{
    if (!value.is_structured() || value.empty()) {
        out += dumpJson(value);
        return;
    }
    const bool isFlat = value.is_array() && std::ranges::all_of(value, &Json::is_primitive);
    const auto lineAt = [&](int level) {
        return isFlat ? "" : '\n' + std::string(static_cast<std::size_t>(indent) * level, ' ');
    };
    out += value.is_array() ? '[' : '{';
    for (auto entry = value.begin(); entry != value.end(); ++entry) {
        out += (entry == value.begin() ? "" : isFlat ? ", " : ",") + lineAt(depth + 1);
        if (value.is_object())
            out += dumpJson(entry.key()) + ": ";
        writeIndented(*entry, indent, depth + 1, out);
    }
    out += lineAt(depth) + (value.is_array() ? ']' : '}');
}

} // namespace

ObservedField ObservedField::of(const Turn &turn, const FieldPath &path)
{
    return {turn.field(path), turn.field(parentPath(path)), leafName(path)};
}

bool ObservedField::isDescribedAs(const QString &word) const
{
    const auto says = [&](const Schema &node) {
        return node.format.contains(word, Qt::CaseInsensitive)
               || node.description.contains(word, Qt::CaseInsensitive);
    };
    return schema && (says(*schema) || says(schema->shape()));
}

int ObservedField::siblingCount(std::initializer_list<const char *> names) const
{
    for (const char *sibling : names) {
        if (const int count = countIn(member(parent, sibling)))
            return count;
    }
    return 0;
}

std::vector<int> ObservedField::flatShape() const
{
    if (parent.size() > mostNamedFields)
        return {};
    const int side = siblingCount({"size", "grid_size", "board_size"});
    std::vector<std::vector<int>> candidates;
    for (const std::string &sibling :
         {name + "_shape", std::string("shape"), std::string("grid_size"), std::string("board_size")}) {
        if (const Json &sizes = member(parent, sibling); sizes.is_array() && sizes.size() <= 3)
            std::ranges::transform(sizes, std::back_inserter(candidates.emplace_back()), countIn);
    }
    candidates.push_back({siblingCount({"height", "rows", "n_rows", "num_rows", "grid_height"}),
                          siblingCount({"width", "columns", "cols", "n_cols", "num_cols", "grid_width"})});
    candidates.push_back({side, side});
    for (const std::vector<int> &sizes : candidates) {
        if (value.is_array() && !value.empty() && !sizes.empty()
            && std::accumulate(sizes.begin(), sizes.end(), qint64{1}, std::multiplies()) == std::ssize(value))
            return sizes;
    }
    return {};
}

bool isNumberList(const Json &value)
{
    return value.is_array() && !value.empty() && value.front().is_number() && value.back().is_number();
}

QString excerpt(const Json &value, qsizetype length, int indent)
{
    qsizetype budget = length + 4;
    const Json start = abridged(value, budget);
    if (indent < 0 || start.is_string())
        return shortened(plainText(start), length);
    std::string text;
    writeIndented(start, indent, 0, text);
    return shortened(toQString(text), length);
}

} // namespace es
