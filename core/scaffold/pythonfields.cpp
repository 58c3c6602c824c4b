#include "fieldcode.h"

#include "core/base/text.h"

namespace es {
namespace {

/// JSON's strings are Python's too.
QString pythonLiteral(const Json &value)
{
    if (value.is_boolean())
        return value == true ? "True" : "False";
    if (!value.is_array())
        return jsonText(value);
    return '[' + mapped(value, pythonLiteral).join(", ") + ']';
}

QString pythonType(const FieldSpec &field)
{
    constexpr std::array names{"int",       "float",       "str",       "bool",
                               "list[int]", "list[float]", "list[str]", "list[list[int]]"};
    return field.choices.isEmpty() ? names[static_cast<std::size_t>(field.type)]
                                   : "Literal" + pythonLiteral(jsonList(field.choices));
}

QString pydanticField(const FieldSpec &field)
{
    QStringList arguments;
    if (field.minimum)
        arguments.append((field.hasLength() ? "min_length=" : "ge=") + field.boundLiteral(*field.minimum));
    if (field.maximum)
        arguments.append((field.hasLength() ? "max_length=" : "le=") + field.boundLiteral(*field.maximum));
    if (!field.description.trimmed().isEmpty())
        arguments.append("description=" + jsonText(field.description.simplified().toStdString()));
    return compose("Field(%1)", arguments.join(", "));
}

QString linesFor(const std::vector<FieldSpec> &fields, QString (*line)(const FieldSpec &))
{
    return mapped(fields, line).join('\n');
}

} // namespace

QString pythonFields(const std::vector<FieldSpec> &fields)
{
    return linesFor(fields, [](const FieldSpec &field) {
        return compose("%1: %2 = %3", field.name, pythonType(field), pydanticField(field));
    });
}

QString pythonParameters(const std::vector<FieldSpec> &fields)
{
    return linesFor(fields, [](const FieldSpec &field) {
        return compose("%1: Annotated[%2, %3],", field.name, pythonType(field), pydanticField(field));
    });
}

QString pythonValues(const std::vector<FieldSpec> &fields)
{
    return linesFor(fields, [](const FieldSpec &field) {
        return compose("%1=%2,", field.name, pythonLiteral(field.firstValue()));
    });
}

} // namespace es
