#include "parameterfields.h"

#include "targetfields.h"

namespace es {
namespace {

Result<Json> readParameter(const ParameterField &field, const QString &name, const QString &text)
{
    switch (field.kind) {
        using enum ParameterField::Kind;
    case Text:
        return Json(text.toStdString());
    case Integer:
        if (Result<Json> number = parseJson(text); number && number->is_number_unsigned())
            return number;
        return fail(ErrorCode::Usage, compose("%1 needs a whole number without a sign, not \"%2\".", name,
                                              shortened(text, 40)));
    case Number:
        return readNumber(name, text, {}, false).map([](double number) { return Json(number); });
    case Object:
        return readObject(name, text);
    default:
        return Json(field.kind == SwitchOn);
    }
}

} // namespace

bool ParameterField::fits(const Json &value) const
{
    const std::array fitting{
        value.is_string(), value.is_number_integer() && value >= 0, value.is_number(),
        value.is_object(), value.is_boolean() && value == true,     value.is_boolean() && value == false};
    return fitting.at(static_cast<std::size_t>(kind));
}

Field ParameterField::boundTo(Json &parameters) const
{
    Field field{spellings, help, kind >= Kind::SwitchOn ? Field::Arity::Switch : Field::Arity::One};
    field.typeName = QStringList{"TEXT", "INT", "NUMBER", "JSON"}.value(static_cast<int>(kind));
    field.read = [*this, &parameters, name = field.name()](const QString &text) {
        return readParameter(*this, name, text).map([&](const Json &value) { parameters[key] = value; });
    };
    field.write = [*this, &parameters] {
        const Json &value = member(parameters, key);
        return QStringList(fits(value) ? 1 : 0, plainText(value));
    };
    return field;
}

Fields bindParameters(const ParameterTable &table, Json &parameters)
{
    Fields fields;
    for (const ParameterField &row : table)
        fields.append(row.boundTo(parameters));
    return fields;
}

const ParameterTable &modelParameters()
{
    using enum ParameterField::Kind;
    static const ParameterTable table{
        {"--show-rewards", "show_rewards", SwitchOn, "Let the model see each reward"},
        {"--max-tokens", "max_tokens", Integer, "Max tokens in one answer, with its reasoning"},
        {"--max-retries", "max_retries", Integer, "How often a failed request to the model is sent again"},
        {"--model-timeout", "timeout", Number, "Seconds to wait for a model's or a program's answer"}};
    return table;
}

Fields taskParameterFields(Json &parameters)
{
    const ParameterField split{"--split", "split", ParameterField::Kind::Text,
                               "Play the tasks of this split: all of them, unless -n limits their number"};
    const auto readId = [&parameters](const QString &id) {
        parameters["tasks"] = jsonList(textsOf(member(parameters, "tasks")) << id);
        return Result<>();
    };
    const auto writeIds = [&parameters] { return mapped(itemsOf(member(parameters, "tasks")), plainText); };
    const auto readFile = [&parameters](const QString &path) {
        return TaskFilter::read(path, textOf(member(parameters, "split"))).map([&](const TaskFilter &filter) {
            parameters["split"] = filter.split.toStdString();
            parameters["tasks"] = jsonList(filter.ids);
        });
    };
    return {split.boundTo(parameters).ofType("NAME"),
            Field{"--tasks", "Play the tasks that a JSONL file lists", Field::Arity::One, readFile}.ofType(
                "FILE"),
            Field{"--task", "Play the task with this id", Field::Arity::Many, readId, writeIds}.ofType("ID")};
}

Field queryParameterField(Json &parameters)
{
    const auto query = std::make_shared<Json>();
    Field field = queryField(*query);
    // What is given replaces the query of a config, and is not added to it.
    field.read = [&parameters, query, add = field.read](const QString &pair) {
        return add(pair).map([&] { parameters["query"] = *query; });
    };
    field.write = [&parameters] {
        Json held = member(parameters, "query");
        return queryField(held).write();
    };
    return field;
}

} // namespace es
