#pragma once

#include "core/base/text.h"
#include "core/episode/turn.h"
#include "core/schema/schema.h"

/// This folder recognises what can be drawn or played specially: from values, field names and schemas, and
/// never from an environment's name. Recognising costs little for any value; only converting reads all of it.
namespace es {

/// An object with more members is data rather than fields, and is not searched by name.
inline constexpr std::size_t mostNamedFields = 500;

/// A value in a turn, with its parent, name and schema.
struct ObservedField
{
    const Json &value;
    const Json &parent;
    std::string name;
    /// Null if the schema does not cover this field.
    const Schema *schema = nullptr;

    static ObservedField of(const Turn &turn, const FieldPath &path);

    /// `pattern` is a regular expression, and letter case does not count.
    bool isNamed(const QRegularExpression &pattern) const
    {
        return toQString(name).toLower().contains(pattern);
    }
    /// Whether the schema's format or description contains `word`.
    bool isDescribedAs(const QString &word) const;
    /// Returns the first of these sibling fields that is a positive integer, or else 0.
    int siblingCount(std::initializer_list<const char *> names) const;
    /// The sizes of a flat list, from a sibling such as NAME_shape, or from width and height. Empty unless
    /// they multiply to its length.
    std::vector<int> flatShape() const;
};

/// Checks only the list's first and last items.
bool isNumberList(const Json &value);

/// At most `length` characters of a text or of any value's JSON, at a cost that does not grow with the value.
QString excerpt(const Json &value, qsizetype length, int indent = -1);

} // namespace es
