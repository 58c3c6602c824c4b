#include "answerscript.h"

#include "answers.h"

#include "core/base/text.h"
#include "core/schema/validator.h"
#include "core/server/publishedschemas.h"

namespace es {
namespace {

/// The members of a union, or else the schema itself.
std::vector<const Schema *> variantsOf(const Schema &schema)
{
    const Schema &shape = schema.shape();
    const std::vector<const Schema *> &members = shape.oneOf.empty() ? shape.anyOf : shape.oneOf;
    if (members.empty() || !shape.properties.empty())
        return {&shape};
    return mapped<std::vector<const Schema *>>(members, [](const Schema *each) { return &each->shape(); });
}

const Schema &schemaOf(const Json &action, const ActionMaker &maker)
{
    const auto tool =
        std::ranges::find(maker.tools(), stringOf(member(action, "tool_name")), &ActionMaker::Tool::name);
    return tool == maker.tools().end() ? maker.actionSchema() : tool->arguments.root();
}

/// The schema of one of valuePathsOf(). It accepts anything if the environment publishes none.
const Schema &schemaAt(const Json &action, const FieldPath &path, const ActionMaker &maker)
{
    static const SchemaDocument open;
    const Json &fields = valueAt(action, parentPath(path));
    const auto isChosen = [&](const Schema::Property &property) {
        const std::optional<std::vector<Json>> &choices = property.schema->shape().choices;
        return !choices || choices->size() > 1 || !hasMember(fields, property.name)
               || std::ranges::count(*choices, fields[property.name]) > 0;
    };
    for (const Schema *variant : variantsOf(schemaOf(action, maker))) {
        if (const Schema *found = variant->property(leafName(path));
            found && std::ranges::all_of(variant->properties, isChosen))
            return *found;
    }
    return open.root();
}

/// `value` as a type that `schema` allows, or null.
Json fitted(const Json &value, const Schema &schema)
{
    const auto fits = [&](const Json &form) { return !form.is_null() && validate(schema, form).empty(); };
    if (fits(value))
        return value;
    if (Json other = value.is_string() ? parseJson(textOf(value)).value_or(nullptr)
                                       : Json(jsonText(value).toStdString());
        fits(other))
        return other;
    // JSON has no such numbers, but Pydantic reads them from text.
    return fits(0.5) && QStringList{"nan", "inf", "-inf"}.contains(textOf(value)) ? value : Json();
}

bool isKindOfAction(const std::string &field)
{
    static const QRegularExpression names("(^|_)(type|kind|action|command|op|operation|tool|mode|name)$");
    return toQString(field).contains(names);
}

/// Returns one action for each kind that `schema` has, with only the required fields.
std::vector<Json> kindsOf(const Schema &schema, ActionMaker &maker, const Json &observation)
{
    constexpr std::size_t mostKinds = 12;
    Json base = maker.valueFor(schema, observation).value_or(nullptr);
    if (!base.is_object())
        base = Json::object();
    for (const Schema::Property &property : schema.properties) {
        if (!schema.isRequired(property.name))
            base.erase(property.name);
    }
    const auto others =
        std::ranges::count_if(schema.properties, [](const auto &each) { return each.name != "metadata"; });
    for (const Schema::Property &property : schema.properties) {
        if (others < 2 || !isKindOfAction(property.name))
            continue;
        std::vector<Json> names = maker.choicesFor(property.name, *property.schema);
        if (names.empty() && property.name.ends_with("type"))
            names.emplace_back("submit");
        if (names.empty())
            continue;
        names.resize(std::min(names.size(), mostKinds));
        return mapped<std::vector<Json>>(names, [&](const Json &name) {
            base[property.name] = name;
            return base;
        });
    }
    return std::vector(1, base);
}

/// Fills the placeholders at any depth.
Result<> fill(Json &value, const TaskFields &fields)
{
    if (value.is_string()) {
        ES_ASSIGN_OR_RETURN(value, SolutionTemplate::filled(textOf(value), fields));
    } else if (value.is_structured()) {
        for (Json &part : value)
            ES_RETURN_IF_FAILED(fill(part, fields));
    }
    return {};
}

} // namespace

const std::vector<AnswerMark> &AnswerMark::usual()
{
    static const std::vector<AnswerMark> marks{
        {"\\boxed{", "}"}, {"<answer>", "</answer>"}, {"#### "}, {"Final answer: "}, {"Answer: "}};
    return marks;
}

std::optional<AnswerMark> AnswerMark::askedForIn(const TaskFields &fields)
{
    for (const AnswerMark &mark : usual()) {
        const auto mentions = [&](const TaskFields::Field &field) {
            return field.first.startsWith("observation.") && textOf(field.second).contains(mark.before);
        };
        // The marks that have no end, such as "Answer: ", are common in any text.
        if (!mark.after.isEmpty() && std::ranges::any_of(fields.all(), mentions))
            return mark;
    }
    return std::nullopt;
}

AnswerScript AnswerScript::narrowed() const
{
    AnswerScript script = *this;
    const QString text = mark ? QString() : textOf(answer());
    for (const AnswerMark &each : AnswerMark::usual()) {
        const qsizetype found = text.lastIndexOf(each.before, -1, Qt::CaseInsensitive);
        const qsizetype start = found + each.before.size();
        const qsizetype end = each.after.isEmpty() ? text.size() : text.lastIndexOf(each.after);
        if (found >= 0 && end > start) {
            script.mark = {text.mid(found, each.before.size()), each.after};
            script.marked = text.mid(start, end - start).trimmed().toStdString();
            break;
        }
    }
    return script;
}

Json AnswerScript::answer() const
{
    if (mark)
        return marked;
    if (paths.size() == 1)
        return valueAt(actions[step], paths.front());
    Json fields;
    for (const FieldPath &path : paths)
        fields[leafName(path)] = valueAt(actions[step], path);
    return fields;
}

std::optional<AnswerScript> AnswerScript::with(const Json &answer, const ActionMaker &maker) const
{
    if (mark) {
        std::optional<AnswerScript> whole =
            at(paths.front()).with(mark->around(plainText(answer)).toStdString(), maker);
        return whole ? std::optional<AnswerScript>({whole->actions, step, paths, idPaths, mark, answer})
                     : whole;
    }
    AnswerScript changed = *this;
    for (const FieldPath &path : paths) {
        const Json &part = paths.size() > 1 && answer.is_object() ? member(answer, leafName(path)) : answer;
        const Json value = part.is_null() ? part : fitted(part, schemaAt(actions[step], path, maker));
        if (value.is_null())
            return std::nullopt;
        changed.actions[step][Json::json_pointer(path)] = value;
    }
    return changed;
}

std::vector<Json> AnswerScript::choices(const ActionMaker &maker) const
{
    if (paths.size() != 1)
        return {};
    const Schema &shape = schemaAt(actions[step], paths.front(), maker).shape();
    if (shape.types == std::vector{JsonType::Boolean})
        return {false, true};
    return shape.choices.value_or(std::vector<Json>());
}

bool AnswerScript::takesFreeAnswer(const ActionMaker &maker) const
{
    const auto takesText = [&](const FieldPath &path) {
        const Schema &schema = schemaAt(actions[step], path, maker);
        // Any sentence with a comma can look like a list of choices.
        return !fitted("some words", schema).is_null()
               && (answerRank(actions[step], path) > 0 || maker.choicesFor(leafName(path), schema).empty());
    };
    return hasAnswer() && std::ranges::all_of(paths, takesText);
}

bool AnswerScript::takesCommand() const
{
    static const QRegularExpression names(
        "(^|_)(commands?|cmd|shell|bash|script|terminal|path|url|host)($|_)",
        QRegularExpression::CaseInsensitiveOption);
    return std::ranges::any_of(paths, [&](const FieldPath &path) {
        return (textOf(member(actions[step], "tool_name")) + '_' + toQString(leafName(path))).contains(names);
    });
}

std::vector<AnswerScript> answerForms(ActionMaker &maker, const Json &observation)
{
    constexpr std::size_t mostForms = 24;
    std::vector<AnswerScript> forms;
    const auto addFormsOf = [&](const Schema &schema, const std::string &tool) {
        for (const Json &fields : kindsOf(schema, maker, observation)) {
            const Json action = tool.empty() ? fields : toolCall(tool, fields);
            for (const Schema::Property &property : schema.properties) {
                const FieldPath path = childPath(tool.empty() ? "" : "/arguments", property.name);
                const bool isKind = isKindOfAction(property.name) && schema.properties.size() > 2
                                    && !maker.choicesFor(property.name, *property.schema).empty();
                if (property.name != "metadata" && !isKind && answerRank(action, path) >= 0)
                    forms.push_back({std::vector(1, action), 0, {path}});
            }
        }
    };
    for (const ActionMaker::Tool &tool : maker.tools())
        addFormsOf(tool.arguments.root().shape(), tool.name);
    if (maker.tools().empty()) {
        for (const Schema *variant : variantsOf(maker.actionSchema()))
            addFormsOf(*variant, {});
    }
    std::ranges::stable_sort(forms, std::greater(), [](const AnswerScript &form) {
        return answerRank(form.actions.front(), form.paths.front());
    });
    forms.resize(std::min(forms.size(), mostForms));
    return forms;
}

std::vector<FieldPath> allowedPathsOf(const Json &action, const ActionMaker &maker)
{
    std::vector<FieldPath> paths;
    for (const Schema::Property &property : schemaOf(action, maker).shape().properties) {
        if (property.name != "metadata")
            paths.push_back(childPath(hasMember(action, "tool_name") ? "/arguments" : "", property.name));
    }
    return paths;
}

Result<AnswerScript> scriptOf(const SolutionTemplate &solution, const TaskFields &fields,
                              const ActionMaker &maker)
{
    AnswerScript script{solution.actions};
    for (std::size_t step = 0; step < script.actions.size(); ++step) {
        Json &action = script.actions[step];
        std::vector<FieldPath> answers;
        std::vector<FieldPath> ids;
        for (const FieldPath &path : valuePathsOf(action)) {
            Json &value = action[Json::json_pointer(path)];
            if (!SolutionTemplate::hasPlaceholder(value))
                continue;
            ES_RETURN_IF_FAILED(fill(value, fields));
            const Schema &schema = schemaAt(action, path, maker);
            const Json fit = fitted(value, schema);
            if (fit.is_null())
                return fail(ErrorCode::InvalidInput, compose("The schema does not allow %1 as %2.",
                                                             shortened(jsonText(value), 60), leafName(path)));
            value = fit;
            (answerRank(action, path) > idRank ? answers : ids).push_back(path);
        }
        if (!answers.empty()) {
            script.step = step;
            script.paths = answers;
            script.idPaths = ids;
        }
    }
    if (script.paths.size() != 1)
        return script;
    // Whatever a solution writes around one field is its mark.
    static const QRegularExpression oneField(R"(\A(.*)\{task\.([^{}\s]+)\}(.*)\z)",
                                             QRegularExpression::DotMatchesEverythingOption);
    const QRegularExpressionMatch match =
        oneField.match(textOf(valueAt(solution.actions[script.step], script.paths.front())));
    const AnswerMark mark{match.captured(1), match.captured(3)};
    if (!mark.around({}).isEmpty() && !SolutionTemplate::hasPlaceholder(mark.around({}).toStdString())) {
        script.mark = mark;
        script.marked = plainText(fields[match.captured(2)]).toStdString();
    }
    return script.narrowed();
}

QString actionText(const Json &action)
{
    if (!hasMember(action, "tool_name"))
        return jsonText(action);
    QStringList arguments;
    for (const auto &[name, value] : membersOf(member(action, "arguments")))
        arguments << compose("%1=%2", name, jsonText(value));
    return compose("%1(%2)", textOf(action["tool_name"]), arguments.join(", "));
}

} // namespace es
