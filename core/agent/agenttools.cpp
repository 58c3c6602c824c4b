#include "agenttools.h"

#include "agentresults.h"

#include "core/operations/check.h"
#include "core/operations/evaluate.h"
#include "core/operations/init.h"
#include "core/operations/regrade.h"
#include "core/operations/ship.h"
#include "core/operations/show.h"
#include "core/operations/tasks.h"
#include "core/operations/test.h"
#include "core/schema/validator.h"

namespace es {
namespace {

std::string propertyOf(const Field &field)
{
    const QString name = field.name() == "DIR" ? "target" : field.name().toLower();
    return QString(name).remove("--").replace('-', '_').toStdString();
}

Json schemaOf(const Field &field)
{
    static const QHash<QString, const char *> types{
        {"INT", "integer"}, {"NUMBER", "number"}, {"SECONDS", "number"}, {"JSON", "object"}};
    Json schema{
        {"type", field.arity == Field::Arity::Switch ? "boolean" : types.value(field.typeName, "string")}};
    if (!field.choices.isEmpty())
        schema["enum"] = jsonList(field.choices);
    else if (field.typeName.startsWith('{'))
        schema["enum"] = jsonList(field.typeName.mid(1).chopped(1).split(','));
    if (field.arity == Field::Arity::Many)
        schema = {{"type", "array"}, {"items", schema}};
    schema["description"] =
        (field.typeName.contains('=') ? field.help + ", as " + field.typeName : field.help).toStdString();
    return schema;
}

/// The fields of `table` that have these names, or that the guard's allowances add.
Fields offered(const Fields &table, const char *names, const AgentGuard &guard)
{
    static const std::map<Allowance, QString> added{
        {Allowance::Models,
         "--probes --model --model-base-url --prompt --temperature --max-tokens --token-budget"},
        {Allowance::Secrets, "--secret"},
        {Allowance::Interpreters, "--python"}};
    QStringList wanted = QString(names).split(' ');
    for (const auto &[allowance, more] : added) {
        if (guard.allows(allowance))
            wanted += more.split(' ');
    }
    Fields fields;
    for (Field field : table) {
        if (!wanted.contains(field.name()))
            continue;
        if (propertyOf(field) == "target")
            field.help = "The project's folder; by default, the one that envctl mcp was started in";
        field.read = {};
        field.write = {};
        fields << field;
    }
    return fields;
}

} // namespace

Json AgentTool::describe() const
{
    Json schema{{"type", "object"}, {"properties", Json::object()}, {"additionalProperties", false}};
    for (const Field &field : fields) {
        schema["properties"][propertyOf(field)] = schemaOf(field);
        if (field.isRequired)
            schema["required"].push_back(propertyOf(field));
    }
    return {{"name", name}, {"description", description}, {"inputSchema", schema}};
}

Result<FieldValues> AgentTool::read(Json arguments) const
{
    for (const Field &field : fields) {
        if (const std::string name = propertyOf(field);
            field.arity == Field::Arity::Many && member(arguments, name).is_string())
            arguments[name] = Json::array({arguments[name]});
    }
    const SchemaDocument schema = SchemaDocument::compileOrOpen(describe()["inputSchema"]);
    if (const Violations wrong = validate(schema.root(), arguments); !wrong.empty())
        return fail(ErrorCode::Usage, describeViolations(wrong));
    FieldValues given = defaults;
    for (const Field &field : fields) {
        const Json &value = member(arguments, propertyOf(field));
        QStringList values = value.is_array() ? mapped(value, plainText) : QStringList(plainText(value));
        values.removeAll(QString());
        if (!value.is_null() && value != false && !values.isEmpty())
            given[field.name()] = values;
        else if (propertyOf(field) == "target" && !field.isRequired)
            given[field.name()] = QStringList(".");
    }
    return given;
}

QStringList AgentTool::commandFor(const FieldValues &given) const
{
    QStringList flags = verb;
    QStringList positional;
    for (const Field &field : fields) {
        for (const QString &value : given.value(field.name())) {
            if (!field.name().startsWith('-'))
                positional << value;
            else
                flags << (field.arity == Field::Arity::Switch ? field.name() : field.name() + '=' + value);
        }
    }
    return flags << "--" << positional;
}

std::vector<AgentTool> agentTools(const AgentGuard &guard)
{
    InitRequest init;
    ShowRequest reset;
    TasksRequest tasks;
    TestRequest test;
    CheckRequest check;
    CheckRequest audit;
    audit.isAudit = true;
    EvalRequest eval;
    RegradeRequest regrade;
    ShipRequest ship;
    const Field action =
        Field{"ACTION", "The action, in the form of the reset's action_schema"}.ofType("JSON").required();
    std::vector<AgentTool> tools{
        {"init",
         "Create an OpenEnv project from a template, or from a file of questions and answers.",
         {"init"},
         offered(fieldsOf(init),
                 "NAME --template --from --source --question-field --answer-field --output-dir --fields "
                 "--no-lock",
                 guard),
         createdFolder},
        {"reset",
         "Start an episode on a private copy of the project, with its files as they are now. Gives the first "
         "observation, and the form of an action.",
         {},
         offered(fieldsOf(reset), "TARGET --seed --reset --query --split --task --env", guard)},
        {"step", "Take one action in the episode that reset has started.", {}, {action}},
        {"tasks",
         "List the project's tasks; the first 20 by default.",
         {"tasks", "--json"},
         offered(fieldsOf(tasks), "TARGET --limit --split --task --env", guard),
         listedTasks,
         {{"--limit", {"20"}}}},
        {"test",
         "Replay the project's test episodes, and name the first step at which each differs.",
         {"test", "--private-copy"},
         offered(fieldsOf(test), "DIR --accept --env", guard),
         testResults},
        {"validate",
         "Check the project's files, protocol and behaviour, and audit a sample of its tasks.",
         {"validate", "--json"},
         offered(
             fieldsOf(check),
             "TARGET --level --fix --max-steps --max-seconds --seed --reset --split --task --timeout --env",
             guard),
         checkVerdict},
        {"audit",
         "Look for wrong answers that earn full reward, leaked answers and repeated tasks.",
         {"audit", "--json"},
         offered(fieldsOf(audit), "TARGET --tasks --seed --reset --split --task --timeout --env", guard),
         checkVerdict},
        {"eval",
         "Play a policy for many episodes, and give its scores. The run is stored for regrade.",
         {"eval", "--json"},
         offered(fieldsOf(eval, {}),
                 "TARGET --policy --episodes --seed --max-steps --parallel --reset --rollouts --split --task "
                 "--success-on --success-threshold --name --env",
                 guard),
         runScores},
        {"regrade",
         "Score a stored run's actions with today's code, and list the episodes that changed.",
         {"regrade", "--json"},
         offered(fieldsOf(regrade), "RUN TARGET --name --env", guard),
         regradeChanges},
        {"ship_dry_run",
         "List the files that shipping would send, those left out, and any token among them. Nothing is "
         "built or sent.",
         {"build", "--dry-run"},
         offered(buildFieldsOf(ship), "DIR", guard),
         printedLines}};
    if (guard.allows(Allowance::Publishing))
        tools.push_back(
            {"push",
             "Ship the project to a Hugging Face Space, or its image to a registry.",
             {"push"},
             offered(pushFieldsOf(ship), "DIR --repo-id --registry --tag --create-pr --dry-run", guard),
             printedLines});
    return tools;
}

} // namespace es
