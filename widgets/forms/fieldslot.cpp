#include "fieldslot.h"

#include "core/schema/validator.h"
#include "core/shapes/field.h"

#include <cmath>

namespace es {
namespace {

bool isOnlyNull(const Schema *schema)
{
    return schema->types == std::vector{JsonType::Null};
}

} // namespace

std::optional<JsonType> FieldSlot::type() const
{
    std::vector<JsonType> types = shape().types;
    std::erase(types, JsonType::Null);
    if (types.empty() && !shape().properties.empty())
        return JsonType::Object;
    return types.size() == 1 ? std::optional(types[0]) : std::nullopt;
}

std::vector<const Schema *> FieldSlot::branches() const
{
    std::vector<const Schema *> all = shape().oneOf.empty() ? shape().anyOf : shape().oneOf;
    std::erase_if(all, isOnlyNull);
    return all;
}

bool FieldSlot::allowsNull() const
{
    return (type() || shape().choices || !branches().empty()) && validate(schema, nullptr).empty();
}

QString FieldSlot::description() const
{
    return schema.description.isEmpty() ? shape().description : schema.description;
}

QString FieldSlot::typeCaption() const
{
    constexpr std::array names{"null", "boolean", "integer", "number", "text", "list", "object"};
    if (shape().choices)
        return QObject::tr("choice");
    QStringList parts;
    for (const Schema *branch : type() || depth > 2 ? std::vector<const Schema *>() : branches())
        parts.append(child(*branch, name).typeCaption().section(',', 0, 0));
    parts.removeDuplicates();
    parts = QStringList{type()            ? names[static_cast<std::size_t>(*type())]
                        : parts.isEmpty() ? "JSON"
                                          : parts.join(" or ")};
    // The SDK bounds a C++ int by its type, which tells a player nothing.
    const auto bound = [](const std::optional<Json> &limit) {
        return limit && std::abs(limit->get<double>()) < std::numeric_limits<int>::max()
                   ? toQString(limit->get<double>())
                   : QString();
    };
    const Schema &bounds = shape();
    if (!bound(bounds.minimum).isEmpty() && !bound(bounds.maximum).isEmpty())
        return QObject::tr("%1, %2 to %3").arg(parts[0], bound(bounds.minimum), bound(bounds.maximum));
    for (const auto &[words, limit] : {std::pair("from %1", &bounds.minimum),
                                       {"above %1", &bounds.exclusiveMinimum},
                                       {"up to %1", &bounds.maximum},
                                       {"below %1", &bounds.exclusiveMaximum}}) {
        if (!bound(*limit).isEmpty())
            parts.append(QObject::tr(words).arg(bound(*limit)));
    }
    if (const auto &least = bounds.minLength ? bounds.minLength : bounds.minItems; least > 1U)
        parts.append(QObject::tr("at least %1").arg(*least));
    if (const auto &most = bounds.maxLength ? bounds.maxLength : bounds.maxItems)
        parts.append(QObject::tr("at most %1").arg(*most));
    return parts.join(", ");
}

QString FieldSlot::whenAbsent() const
{
    constexpr qsizetype longest = 60;
    if (isRequired)
        return allowsNull() ? QObject::tr("null if empty") : QString();
    const bool hasDefault =
        schema.defaultValue && !schema.defaultValue->is_null() && !isEmptyText(*schema.defaultValue);
    return hasDefault && !context.isSecret(name.toStdString())
               ? QObject::tr("%1 by default").arg(excerpt(*schema.defaultValue, longest))
               : QObject::tr("optional");
}

} // namespace es
