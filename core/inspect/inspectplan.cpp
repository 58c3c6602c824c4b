#include "inspectplan.h"

#include "taskfile.h"

#include "core/base/files.h"
#include "core/base/text.h"

#include <QFileInfo>

namespace es {
namespace {

Result<> checkParameterKinds(const Json &parameters)
{
    using Test = bool (*)(const Json &);
    const auto check = [&](std::initializer_list<const char *> keys, const char *kind,
                           Test fits) -> Result<> {
        for (const char *key : keys) {
            if (const Json &value = member(parameters, key); !value.is_null() && !fits(value))
                return fail(ErrorCode::Usage, compose("\"%1\" must be %2.", key, kind));
        }
        return {};
    };
    for (const Result<> &checked :
         {check({"task", "target", "policy", "prompt", "log_dir", "model_base_url"}, "a text",
                [](const Json &value) { return value.is_string(); }),
          check({"task_args", "model_args", "reset"}, "an object",
                [](const Json &value) { return value.is_object(); }),
          check({"episodes", "max_steps", "parallel", "epochs", "max_samples", "max_connections"},
                "a whole number above 0",
                [](const Json &value) { return value.is_number_integer() && value > 0; }),
          check({"seed", "max_retries"}, "a whole number, 0 or more",
                [](const Json &value) {
                    return value.is_number_unsigned() || (value.is_number_integer() && value >= 0);
                }),
          check({"timeout"}, "a number of seconds, or 0 for no limit",
                [](const Json &value) { return value.is_number() && value >= 0; }),
          check({"functions", "show_rewards"}, "true or false",
                [](const Json &value) { return value.is_boolean(); }),
          check({"rows"}, "a file's path, or a list of rows", [](const Json &value) {
              return value.is_string() || (value.is_array() && std::ranges::all_of(value, &Json::is_object));
          })}) {
        if (!checked)
            return checked;
    }
    return {};
}

/// Inspect writes its parameters into its log, and we print them in the result.
Result<> refuseKeysIn(const Json &parameters)
{
    for (const char *key : {"model_args", "task_args", "extra_headers", "model_roles"}) {
        const Json &given = member(parameters, key);
        if (Secrets().conceal(given) != given)
            return fail(ErrorCode::Usage,
                        compose("\"%1\" holds a key or token, which would be written down.", key),
                        "Put it in a variable, such as OPENAI_API_KEY or HF_TOKEN.");
    }
    if (!QUrl(textOf(member(parameters, "model_base_url"))).userInfo().isEmpty())
        return fail(ErrorCode::Usage, "The model's address holds a password, which would be written down.",
                    "Put the key in a variable, such as OPENAI_API_KEY.");
    return {};
}

Json takeParameter(Json &parameters, const char *key)
{
    Json value = member(parameters, key);
    parameters.erase(key);
    return value;
}

/// Renames the parameters that both harnesses share to Inspect's names.
Result<> translateShared(Json &parameters)
{
    if (const Json parallel = takeParameter(parameters, "parallel"); !parallel.is_null())
        parameters["max_samples"] = parallel;
    const std::string policy = stringOf(takeParameter(parameters, "policy"));
    const std::string model = stringOf(member(parameters, "model"));
    if (policy.empty() && !model.empty() && model.find('/') == std::string::npos
        && !stringOf(member(parameters, "model_base_url")).empty())
        parameters["model"] = "openai-api/local/" + model;
    if (policy.empty())
        return {};
    const bool isAddress = policy.starts_with("http://") || policy.starts_with("https://");
    if (isAddress == model.empty() || policy.find('/') == std::string::npos)
        return fail(ErrorCode::Usage, "Inspect plays with one model, and with no other policy.",
                    "Give --model PROVIDER/NAME, or --policy URL with --model NAME.");
    parameters["model"] = isAddress ? "openai-api/local/" + model : policy;
    if (isAddress)
        parameters["model_base_url"] = policy;
    return {};
}

Result<QString> requireFile(const QString &path, const char *what)
{
    QString absolute = absolutePath(path);
    if (QFileInfo(absolute).isFile())
        return absolute;
    return fail(ErrorCode::NotFound, compose("There is no such %1.", what), {}, absolute);
}

/// Makes the path of a task's file absolute. A registered name or a folder is left to Inspect.
Result<QString> locateTask(const QString &task)
{
    const qsizetype at = task.lastIndexOf(".py@");
    if (at < 0 && !task.endsWith(".py"))
        return task;
    const QString file = at < 0 ? task : task.left(at + 3);
    ES_ASSIGN_OR_RETURN(const QString path, requireFile(file, "task file"));
    return path + task.mid(file.size());
}

} // namespace

Result<InspectPlan> InspectPlan::make(const EvalConfig &config, const QString &target, TargetSpec spec)
{
    InspectPlan plan;
    plan.spec = std::move(spec);
    Json &parameters = plan.parameters = config.parameters;
    ES_RETURN_IF_FAILED(checkParameterKinds(parameters));
    ES_RETURN_IF_FAILED(translateShared(parameters));
    ES_RETURN_IF_FAILED(refuseKeysIn(parameters));
    if (hasMember(parameters, "reset"))
        parameters["reset"] = plan.spec.secrets.conceal(parameters["reset"]);

    const QStringList names = namesOf(plan.spec.builtIns);
    QString task = textOf(takeParameter(parameters, "task"));
    QString played = textOf(takeParameter(parameters, "target"));
    if (task.isEmpty() && !config.dataset.isEmpty()) {
        const bool isTarget = !config.dataset.contains(".py") && Target::parse(config.dataset, names);
        (isTarget ? played : task) = config.dataset;
    }
    played = target.isEmpty() ? played : target;
    if (task.isEmpty() && played.isEmpty())
        return fail(ErrorCode::Usage, "Inspect needs an environment to play, or a task of yours.",
                    "Name a TARGET, or give --task FILE.py@NAME.");
    if (!played.isEmpty()) {
        ES_ASSIGN_OR_RETURN(const Target parsed, Target::parse(played, names));
        plan.target = plan.spec.target = parsed;
    }
    if (member(parameters, "rows").is_string()) {
        ES_ASSIGN_OR_RETURN(const QString rows, requireFile(textOf(parameters["rows"]), "dataset file"));
        parameters["rows"] = rows.toStdString();
    }
    ES_ASSIGN_OR_RETURN(plan.task, locateTask(task));
    return plan;
}

QString InspectPlan::sizeText() const
{
    const QString model = textOf(member(parameters, "model"));
    if (!task.isEmpty() || !target)
        return compose("Inspect runs %1 with %2. That task decides how many calls are made.", task, model);
    const TaskFile::Defaults usual = TaskFile::defaultsFor(target, hasMember(parameters, "rows"));
    const auto number = [this](const char *key, qint64 fallback) {
        const Json &given = member(parameters, key);
        return given.is_number_integer() ? given.get<qint64>() : fallback;
    };
    const qint64 steps = number("max_steps", usual.maxSteps);
    const qint64 episodes = number("epochs", 1) * number("episodes", usual.episodes.value_or(0));
    if (episodes == 0)
        return compose("%1 for each row, of up to %2: each step is a call to %3.",
                       counted(number("epochs", 1), "episode"), counted(steps, "step"), model);
    return compose("%1 of up to %2: up to %3 to %4.", counted(episodes, "episode"), counted(steps, "step"),
                   counted(episodes * steps, "call"), model);
}

EvalConfig InspectPlan::config(Json versions) const
{
    const QString version = textOf(takeParameter(versions, "inspect-ai"));
    EvalConfig made{"InspectAIHarness", version, std::move(versions), task.isEmpty() ? target->text() : task,
                    parameters};
    if (!task.isEmpty() && target)
        made.parameters["target"] = target->text().toStdString();
    return made;
}

Result<> addPairs(Json &object, const QStringList &pairs)
{
    for (const QString &pair : pairs) {
        if (pair.trimmed().isEmpty())
            continue;
        const QString key = pair.section('=', 0, 0).trimmed();
        if (key.isEmpty() || !pair.contains('='))
            return fail(ErrorCode::Usage, "Each parameter or argument is given as KEY=VALUE.");
        if (!object.is_null() && !object.is_object())
            return fail(ErrorCode::Usage,
                        compose("\"%1\" cannot be added to arguments that are not an object.", key));
        const QString value = pair.section('=', 1);
        object[key.toStdString()] = parseJson(value).value_or(value.toStdString());
    }
    return {};
}

} // namespace es
