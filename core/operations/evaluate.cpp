#include "evaluate.h"

#include "parameterfields.h"
#include "targetfields.h"

#include "core/base/files.h"

#include <QDir>

namespace es {
namespace {

const ParameterTable &sharedParameters()
{
    using enum ParameterField::Kind;
    static const ParameterTable table{
        {"--policy", "policy", Text,
         "random, optimal, fixed:JSON, recorded:FILE, program:COMMAND, openai/NAME, anthropic/NAME or a URL"},
        {"--model", "model", Text, "The model's name, for a URL policy or for Inspect"},
        {"--model-base-url", "model_base_url", Text, "Where the model is served, with its /v1"},
        {"-n,--episodes", "episodes", Integer, "How many seeds or tasks to play"},
        {"--seed", "seed", Integer, "The first episode's seed. Each later episode takes the next seed"},
        {"--max-steps", "max_steps", Integer, "Cut an episode off after this many steps"},
        {"--parallel", "parallel", Integer, "Concurrency: how many episodes are played at a time"},
        {"--reset", "reset", Object, "Arguments for each reset"},
        {"--prompt", "prompt", Text, "The model's system prompt"},
        {"--no-functions", "functions", SwitchOff, "Ask the model for JSON text instead of tool calls"},
        {"--temperature", "temperature", Number, "The model's temperature"}};
    return table;
}

const ParameterTable &inspectParameters()
{
    using enum ParameterField::Kind;
    static const ParameterTable table{
        {"--dataset", "rows", Text, "A CSV or JSONL file of inputs and targets, in place of seeds"},
        {"--scorer", "scorer", Text, "reward, exact or reward,exact"},
        {"--limit", "limit", Text, "Run only the first N samples, or those from A-B"},
        {"--epochs", "epochs", Integer, "How often each sample is run"}};
    return table;
}

constexpr ParameterField inspectTask{"--task", "task", ParameterField::Kind::Text, ""};

/// Inspect has a meaning of its own for --task.
Field taskFieldOfEitherHarness(EvalRequest &request, const Field &native)
{
    const Field inspect = inspectTask.boundTo(request.config.parameters);
    Field field = native;
    field.help += ". With Inspect, your own task: FILE.py@NAME, FILE.py or a registered name";
    field.read = [=, &request](const QString &text) {
        return (request.usesInspect ? inspect : native).read(text);
    };
    field.write = [=, &request] { return (request.usesInspect ? inspect : native).write(); };
    return field;
}

Fields nativeFields(EvalRequest &request)
{
    using enum ParameterField::Kind;
    Json &parameters = request.config.parameters;
    Fields fields = bindParameters(
        {{"--rollouts", "rollouts", Integer, "Play each task this many times, and report pass@k"},
         {"--success-on", "success_on", Text,
          "What must reach the threshold: final_reward (the default) or return"},
         {"--success-threshold", "success_threshold", Number, "The lowest value that counts as a success"},
         {"--token-budget", "token_budget", Integer, "Stop after this many input and output tokens"},
         {"--reuse-sessions", "reuse_sessions", SwitchOn, "Play one episode after another on a session"},
         {"--skip-states", "read_states", SwitchOff, "Do not ask a server for its state after each step"}},
        parameters);
    fields += taskParameterFields(parameters);
    const Field task = taskFieldOfEitherHarness(request, fields.takeLast());
    fields += {queryParameterField(parameters), textField("--name", request.name, "A name for the run"),
               textField("--resume", request.resumed,
                         "Play the missing episodes of a run, given by its folder, its name or latest")
                   .ofType("RUN"),
               switchField("--preview", request.isPreview,
                           "Print what the model would be sent first, and play nothing")};
    for (Field &field : fields) {
        if (field.write)
            field.write = [&request, write = field.write] {
                return request.usesInspect ? QStringList() : write();
            };
    }
    return inGroup(nativeGroup, fields) + Fields{task};
}

/// The parameters that no flag of Inspect's stands for.
QStringList otherInspectParameters(const EvalRequest &request)
{
    Json others = request.usesInspect ? request.config.parameters : Json::object();
    for (const ParameterTable *table : {&sharedParameters(), &modelParameters(), &inspectParameters()}) {
        for (const ParameterField &field : *table) {
            if (field.fits(member(others, field.key)))
                others.erase(field.key);
        }
    }
    if (inspectTask.fits(member(others, inspectTask.key)))
        others.erase(inspectTask.key);
    QStringList pairs;
    for (const auto &[key, value] : membersOf(others))
        pairs.append(compose("%1=%2", key, jsonText(value)));
    return pairs;
}

Fields inspectFields(EvalRequest &request)
{
    Json &parameters = request.config.parameters;
    const auto pairsField = [&parameters](const char *spellings, const char *key, const char *help) {
        const auto read = [&parameters, key](const QString &pair) {
            return addPairs(key ? parameters[key] : parameters, {pair});
        };
        return Field{spellings, help, Field::Arity::Many, read}.ofType("KEY=VALUE");
    };
    Field others = pairsField("--parameter,-P", nullptr, "Any other argument of Inspect's eval()");
    others.write = std::bind_front(otherInspectParameters, std::cref(request));
    return inGroup(inspectGroup,
                   bindParameters(inspectParameters(), parameters)
                       + Fields{others,
                                pairsField("-T,--task-arg", "task_args", "An argument of the Inspect task"),
                                pairsField("-M,--model-arg", "model_args", "For the model"),
                                textField("--metric", request.metric,
                                          "The score that --min-return looks at; the first by default"),
                                textField("--inspect-python", request.inspectPython,
                                          "An interpreter that has Inspect; or ENVSTUDIO_INSPECT_PYTHON")
                                    .ofType("PATH")});
}

Result<> judgeErrors(const EvalRequest &request, qint64 errors, qint64 episodes)
{
    if ((!request.minReturn && !request.maxErrorRate)
        || static_cast<double>(errors)
               <= request.maxErrorRate.value_or(0) * static_cast<double>(episodes) + 1e-9)
        return {};
    return fail(ErrorCode::Failed, compose("%1 of %2 had an error or no score.", errors, episodes),
                "To allow some, give --max-error-rate.");
}

Result<> judgeMetric(const InspectLog &log, const QString &key, double least)
{
    const auto named = std::ranges::find(log.metrics, key, &InspectLog::Metric::key);
    const InspectLog::Metric *metric = key.isEmpty()                ? log.headline()
                                       : named == log.metrics.end() ? nullptr
                                                                    : &*named;
    if (!metric) {
        const QStringList keys = mapped(log.metrics, &InspectLog::Metric::key);
        return fail(ErrorCode::Failed,
                    compose("%1 has no metric %2for --min-return.", log.task,
                            key.isEmpty() ? key : '"' + key + "\" "),
                    keys.isEmpty() ? QString() : compose("--metric takes %1.", keys.join(", ")));
    }
    if (metric->value && *metric->value >= least)
        return {};
    return fail(ErrorCode::Failed,
                compose("The %1 of %2 is %3, and --min-return asks for %4.", metric->key, log.task,
                        metric->value ? toQString(*metric->value) : "not a number", least));
}

} // namespace

Fields fieldsOf(EvalRequest &request, const Fields &printing)
{
    Json &parameters = request.config.parameters;
    const auto readConfig = [&request](const QString &path) {
        return EvalConfig::read(path).map([&](const EvalConfig &config) {
            request.config = config;
            request.usesInspect = config.harnessName.contains("inspect", Qt::CaseInsensitive);
        });
    };
    const auto readHarness = [&request](const QString &name) {
        request.usesInspect = name == "inspect";
        return Result<>();
    };
    const auto writeHarness = [&request] { return QStringList(request.usesInspect ? "inspect" : "native"); };
    const auto readPrompt = [&parameters](const QString &path) {
        return readText(path).map(
            [&](const QString &prompt) { parameters["prompt"] = prompt.toStdString(); });
    };
    const Fields head{
        secretVariablesRule(request.secrets), textField("TARGET", request.targetName, anyTargetHelp),
        Field{"--config", "An EvalConfig. Flags replace its parameters", Field::Arity::One, readConfig}
            .ofType("FILE"),
        Field{"--harness", "What runs the episodes; native by default", Field::Arity::One, readHarness,
              writeHarness}
            .oneOf({"native", "inspect"})};
    const Fields rest =
        bindParameters(sharedParameters(), parameters) + bindParameters(modelParameters(), parameters)
        + Fields{Field{"--prompt-file", "The system prompt, from a file", Field::Arity::One, readPrompt}
                     .ofType("FILE")
                     .excluding({"--prompt"}),
                 numberField("--min-return", request.minReturn, {},
                             "Exit with 1 if the mean return is lower"),
                 numberField("--max-error-rate", request.maxErrorRate, {0, 1},
                             "The share of errors to allow. --min-return alone allows none"),
                 textField("-o,--output", request.outputFolder, "Store the run in this folder").ofType("DIR")}
        + connectionFields(request) + Fields{inPlaceField(request.options)} + nativeFields(request)
        + inspectFields(request) + printing;
    const auto refuseOtherHarness = [&request, rest](const FieldValues &given) -> Result<> {
        for (const Field &field : rest) {
            if (field.group == (request.usesInspect ? nativeGroup : inspectGroup)
                && given.contains(field.name()))
                return fail(ErrorCode::Usage, compose("%1 is for --harness %2.", field.name(),
                                                      request.usesInspect ? "native" : "inspect"));
        }
        return {};
    };
    return head + Fields{rule(refuseOtherHarness)} + rest;
}

RunPlan runPlanFor(const TargetSpec &spec, RunSettings settings)
{
    PolicySettings &policy = settings.policy;
    if (policy.isModel())
        policy.key = policy.keyFromVariables();
    if (policy.folder.isEmpty())
        policy.folder = QDir::currentPath();
    return {spec, std::move(settings)};
}

Result<RunPlan> EvalRequest::runPlan() const
{
    const QString library = RunHeader::libraryIn(dataFolder);
    const bool resumes = !resumed.isEmpty();
    const Result<QString> folder = resumes                  ? RunHeader::find(resumed, library)
                                   : outputFolder.isEmpty() ? QString()
                                                            : absolutePath(outputFolder);
    ES_ASSIGN_OR_RETURN(const RunHeader earlier, resumes ? folder.and_then(RunHeader::read) : RunHeader());
    if (resumes && !outputFolder.isEmpty())
        return fail(ErrorCode::Usage,
                    "A run is resumed in its own folder, so --output cannot go with --resume.");
    const QString played = !targetName.isEmpty() ? targetName
                           : resumes             ? earlier.environment.target
                                                 : config.dataset;
    if (played.isEmpty())
        return fail(ErrorCode::Usage, "No target is named.", "Try: envctl eval grid_world --policy random");

    Json parameters = resumes ? earlier.settings.toParameters() : Json::object();
    parameters.update(config.parameters);
    ES_ASSIGN_OR_RETURN(RunSettings settings,
                        RunSettings::fromParameters(
                            resumes ? parameters : RunSettings::withRecordedReset(parameters, policyFolder)));
    settings.policy.folder = resumes ? earlier.settings.policy.folder : policyFolder;
    RunPlan plan = runPlanFor(*this, settings);
    plan.name = name;
    plan.folder = *folder;
    plan.library = library;
    plan.resumes = resumes;
    const NamedBy namedBy = !targetName.isEmpty() ? NamedBy::User
                            : resumes             ? namerOfRun(*folder, library)
                                                  : NamedBy::File;
    return chooseTarget(plan, played, namedBy).map([&] { return isPreview ? plan.asPreview() : plan; });
}

Result<InspectPlan> EvalRequest::inspectPlan() const
{
    ES_ASSIGN_OR_RETURN(InspectPlan plan, InspectPlan::make(config, targetName, *this));
    plan.python = inspectPython;
    plan.logFolder = InspectPlan::logFolderIn(dataFolder);
    if (!outputFolder.isEmpty()) {
        plan.logFolder = absolutePath(outputFolder);
        plan.parameters.erase("log_dir");
    }
    // A token from the variables goes only to an address that the user has typed.
    return targetName.isEmpty() ? plan : chooseTarget(plan.spec, targetName).map([&] { return plan; });
}

Result<> EvalRequest::judge(const Scores &scores) const
{
    if (scores.returns.empty())
        return fail(ErrorCode::Failed,
                    "Every episode ended with an error or is unscored, so there is no mean.");
    if (minReturn && scores.outOfRange > 0)
        return fail(
            ErrorCode::Failed,
            compose("%1 had a reward outside the declared range.", counted(scores.outOfRange, "episode")),
            "Fix the grader, or correct the range in the manifest.");
    if (minReturn && scores.meanReturn.value < *minReturn - 1e-12 * std::abs(*minReturn))
        return fail(ErrorCode::Failed,
                    compose("The mean return, %1, is below %2.", scores.meanReturn.value, *minReturn));
    return judgeErrors(*this, scores.errors + scores.unscored, scores.episodes);
}

Result<> EvalRequest::judge(const std::vector<InspectLog> &logs) const
{
    Result<> outcome;
    for (const InspectLog &log : logs) {
        if (outcome && minReturn)
            outcome = judgeMetric(log, metric, *minReturn);
        if (outcome)
            outcome = judgeErrors(*this, log.failedSamples(), log.sampleCount());
    }
    return outcome;
}

} // namespace es
