#include "fields.h"

#include "names.h"

#include "core/base/text.h"
#include "core/project/yamlfile.h"

#include <cmath>

namespace es {
namespace {

using Type = FieldSpec::Type;

Result<> checkBounds(const FieldSpec &field)
{
    constexpr double longest = 100;
    constexpr double largest = 1e15;
    const auto refused = [](const QString &reason) { return fail(ErrorCode::Usage, reason); };
    if ((field.minimum || field.maximum) && (field.type == Type::Boolean || !field.choices.isEmpty()))
        return refused("It has its values already, and takes no bounds.");
    for (const std::optional<double> &bound : {field.minimum, field.maximum}) {
        if (bound && !(std::abs(*bound) <= largest))
            return refused("A bound must be a number of at most 15 digits.");
        if (bound && field.type != Type::Number && std::trunc(*bound) != *bound)
            return refused("Its bounds must be whole numbers.");
        if (bound && field.hasLength() && *bound < 0)
            return refused("Its bounds are for its length, which cannot be negative.");
    }
    if (field.minimum && field.maximum && *field.minimum > *field.maximum)
        return refused("Its minimum is above its maximum.");
    if (field.hasLength() && field.minimum > longest)
        return refused(
            compose("Its minimum length can be %1 at most here. Raise it in the code afterwards.", longest));
    return {};
}

Result<> checkField(const FieldSpec &field, const QStringList &earlierNames)
{
    ES_RETURN_IF_FAILED(checkFieldName(field.name));
    if (earlierNames.contains(field.name))
        return fail(ErrorCode::Usage, "Another field has this name.");
    if (!field.choices.isEmpty() && field.type != Type::Text)
        return fail(ErrorCode::Usage, "Only a text can have choices.", "Give a number bounds instead.");
    if (QStringList(field.choices).removeDuplicates() > 0)
        return fail(ErrorCode::Usage, "One of its choices is given twice.");
    return checkBounds(field);
}

Result<FieldSpec> readField(const YamlValue &entry)
{
    ES_RETURN_IF_FAILED(entry.allowOnly({"type", "choices", "minimum", "maximum", "description"}));
    FieldSpec field{.name = entry.name(), .description = entry["description"].text()};
    for (const YamlValue &choice : entry["choices"].children())
        field.choices.append(choice.text());
    if (entry["choices"].exists() && !entry["choices"].isList())
        return entry["choices"].complaint("choices should be a list.", "For example: [left, right]");
    const QString type = entry["type"].exists() ? entry["type"].text().toLower() : QString("text");
    if (!FieldSpec::typeNames().contains(type)) {
        return entry["type"].complaint(compose("\"%1\" is not a type.", type),
                                       compose("The types are %1.", FieldSpec::typeNames().join(", ")));
    }
    field.type = static_cast<Type>(FieldSpec::typeNames().indexOf(type));
    for (const auto &[key, bound] : {std::pair("minimum", &field.minimum), {"maximum", &field.maximum}}) {
        ES_ASSIGN_OR_RETURN(const double number, entry[key].number(0));
        if (entry[key].exists())
            *bound = number;
    }
    return field;
}

} // namespace

QStringList FieldSpec::typeNames()
{
    return {"integer", "number", "text", "boolean", "integers", "numbers", "texts", "board"};
}

Json FieldSpec::firstValue() const
{
    const double nearestZero = std::min(std::max(0.0, minimum.value_or(0.0)), maximum.value_or(HUGE_VAL));
    const auto length = static_cast<std::size_t>(std::max(0.0, nearestZero));
    switch (type) {
    case Type::Integer:
        return static_cast<qint64>(nearestZero);
    case Type::Number:
        return nearestZero;
    case Type::Text:
        return choices.isEmpty() ? std::string(length, '.') : choices.first().toStdString();
    case Type::Boolean:
        return false;
    case Type::Integers:
        return Json::array_t(length, 0);
    case Type::Numbers:
        return Json::array_t(length, 0.0);
    case Type::Texts:
        return Json::array_t(length, "");
    case Type::Board:
        break;
    }
    const auto side =
        static_cast<std::size_t>(std::min(std::max(3.0, nearestZero), maximum.value_or(HUGE_VAL)));
    return Json::array_t(side, Json::array_t(3, 0));
}

QString FieldSpec::typeCaption() const
{
    if (!choices.isEmpty())
        return choices.join(", ");
    const QString bounds = minimum && maximum ? compose("%1 to %2", *minimum, *maximum)
                           : minimum          ? compose("at least %1", *minimum)
                           : maximum          ? compose("at most %1", *maximum)
                                              : QString();
    const QString typeName = typeNames()[static_cast<int>(type)];
    return bounds.isEmpty() ? typeName : compose(hasLength() ? "%1, %2 long" : "%1, %2", typeName, bounds);
}

QString FieldSpec::boundLiteral(double bound) const
{
    return type == Type::Number ? jsonText(bound) : toQString(static_cast<qint64>(bound));
}

Result<FieldTable> FieldTable::read(const QString &path)
{
    ES_ASSIGN_OR_RETURN(const YamlValue root, YamlValue::read(path));
    ES_RETURN_IF_FAILED(root.allowOnly({"action", "observation"}));
    FieldTable table;
    for (const auto &[key, fields] :
         {std::pair("action", &table.action), {"observation", &table.observation}}) {
        const YamlValue part = root[key];
        if (part.exists() && !part.isMap())
            return part.complaint(compose("%1 should give each field's name its type.", key),
                                  "For example: guess: {type: integer}");
        for (const YamlValue &entry : part.children()) {
            ES_ASSIGN_OR_RETURN(const FieldSpec field, readField(entry));
            fields->push_back(field);
        }
    }
    return table;
}

Result<> FieldTable::check() const
{
    for (const auto &[part, fields] : {std::pair("Action", &action), {"Observation", &observation}}) {
        QStringList names;
        for (const FieldSpec &field : *fields) {
            if (Result<> checked = checkField(field, names); !checked) {
                checked.error().place =
                    compose("%1 field %2", part,
                            field.name.isEmpty() ? toQString(names.size() + 1) : shortened(field.name, 40));
                return checked;
            }
            names.append(field.name);
        }
    }
    if (!isEmpty() && (action.empty() || observation.empty())) {
        return fail(ErrorCode::Usage,
                    compose("The %1 needs a field too.", action.empty() ? "action" : "observation"),
                    "Or give none at all, to start from the sample game.");
    }
    return {};
}

Json firstValues(const std::vector<FieldSpec> &fields)
{
    Json values = Json::object();
    for (const FieldSpec &field : fields)
        values[field.name.toStdString()] = field.firstValue();
    return values;
}

} // namespace es
