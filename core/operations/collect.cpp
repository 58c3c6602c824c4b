#include "collect.h"

#include "evaluate.h"
#include "parameterfields.h"
#include "targetfields.h"

#include "core/base/files.h"
#include "core/base/userfolders.h"

namespace es {
namespace {

Fields pushFields(RolloutPush &push)
{
    DatasetPush &dataset = push.dataset;
    Fields details{
        switchField("--private", dataset.isPrivate,
                    "Refuse a dataset that is public; a new one is private anyway"),
        switchField("--public", dataset.isPrivate, "Make the dataset public", false).excluding({"--private"}),
        switchField("--overwrite", dataset.overwrites,
                    "Replace rollouts in the dataset that this folder does not have"),
        listField("--allow-token", push.allowedTokens, "Push that file although it holds a token")
            .ofType("FILE"),
        textField("--commit-message", dataset.summary, "The commit message of the push")};
    for (Field &field : details)
        field.needed = "--push-to-hub";
    return Fields{textField("-H,--push-to-hub", dataset.id, "Then push them to this dataset")
                      .ofType("OWNER/NAME")}
           + details;
}

Result<RunSettings> collectSettingsOf(const CollectRequest &request)
{
    Json parameters = request.parameters;
    const bool usesModel = !request.endpoint.isEmpty() || request.provider != "scripted";
    if (usesModel && hasMember(parameters, "policy"))
        return fail(ErrorCode::Usage, "--policy takes the place of --provider and --llm-endpoint.");
    if (usesModel == request.model.isEmpty() && !hasMember(parameters, "policy"))
        return fail(ErrorCode::Usage, usesModel ? "A provider or an endpoint needs --model."
                                                : "--model needs --provider or --llm-endpoint.");
    if (!request.endpoint.isEmpty()) {
        QUrl url(request.endpoint);
        url.setPort(url.port(request.endpointPort.value_or(-1)));
        parameters["model_base_url"] = (url.isValid() ? url.toString() : request.endpoint).toStdString();
    }
    if (usesModel)
        parameters["policy"] =
            compose("%1/%2", request.endpoint.isEmpty() ? request.provider : "openai", request.model)
                .toStdString();
    else if (!request.model.isEmpty())
        parameters["model"] = request.model.toStdString();
    parameters.emplace("policy", "scripted");
    parameters = RunSettings::withRecordedReset(std::move(parameters));

    // What OpenEnv's own collector sends for these.
    if (request.targetName.startsWith("reasoning_gym:") && !request.baseUrl.isEmpty())
        parameters["reset"].update(
            {{"dataset_name", request.targetName.section(':', 1).toStdString()}, {"size", 1}});
    if (const Json config = member(parameters, "dataset_config"); !config.is_null())
        parameters["reset"]["dataset_config"] = config;
    parameters.erase("dataset_config");
    return RunSettings::fromParameters(parameters);
}

} // namespace

Fields fieldsOf(CollectRequest &request)
{
    using enum ParameterField::Kind;
    RolloutWriter::Options &output = request.output;
    const auto playAllTasks = [&parameters = request.parameters](const FieldValues &given) {
        if (!given.contains("--num-episodes")
            && (hasMember(parameters, "split") || hasMember(parameters, "tasks")))
            parameters.erase("episodes");
        return Result<>();
    };
    return Fields{
               secretVariablesRule(request.secrets),
               textField("TARGET", request.targetName,
                         "Any target. With --base-url, only a name for metadata.json"),
               textField("--base-url", request.baseUrl, "The environment's server").ofType("URL"),
               textField("-o,--output-dir", output.folder, "The folder for results.jsonl and metadata.json")
                   .ofType("DIR")
                   .required(),
               textField("--episode-id-prefix", output.idPrefix, "ep by default, for ids from ep-000000"),
               switchField("--resume", output.resumes, "Skip the ids that are there; the default"),
               switchField("--no-resume", output.resumes, "Move the earlier rollouts aside", false),
               textField(
                   "--provider", request.provider,
                   "The provider of the policy; scripted takes the first legal action, else a random one")
                   .oneOf({"scripted", "openai", "anthropic"}),
               textField("--model", request.model, "The model's name"),
               textField("--llm-endpoint", request.endpoint, "An OpenAI-compatible server").ofType("URL"),
               numberField("--llm-port", request.endpointPort, {1, 65535},
                           "The endpoint's port, if its URL has none"),
               switchField("--preview", request.isPreview,
                           "Print what the model would be sent first, and play nothing"),
               numberField("--min-reward", output.leastReward, {},
                           "Keep the episodes whose last reward reaches this"),
               switchField("--keep-losses", output.leastReward,
                           "Also keep episodes whose last reward is below 0", std::nullopt)
                   .excluding({"--min-reward"})}
           + bindParameters(
               {{"-n,--num-episodes", "episodes", Integer, "10 by default"},
                {"--max-turns", "max_steps", Integer, "Max steps in an episode; 9 by default"},
                {"--policy", "policy", Text, "Any policy of envctl eval, in place of a provider"},
                {"--temperature", "temperature", Number, "0.2 by default"},
                {"--system-prompt", "prompt", Text, "For the model"},
                {"--token-budget", "token_budget", Integer, "Stop after this many input and output tokens"},
                {"--seed", "seed", Integer, "The seed of episode 0. Each later episode takes the next seed"},
                {"--parallel", "parallel", Integer, "Concurrency: how many episodes are played at a time"},
                {"--reset", "reset", Object, "Arguments for each reset"},
                {"--dataset-config", "dataset_config", Object,
                 "Passed to each reset as the argument of the same name"}},
               request.parameters)
           + taskParameterFields(request.parameters) + Fields{rule(playAllTasks)}
           + bindParameters(modelParameters(), request.parameters) + pushFields(request.push)
           + connectionFields(request, "--header") + Fields{inPlaceField(request.options)};
}

Result<RunPlan> CollectRequest::runPlan() const
{
    if (targetName.isEmpty() && baseUrl.isEmpty())
        return fail(ErrorCode::Usage, "No target is named.",
                    "Try: envctl collect number_guessing -o rollouts");
    if (!push.dataset.id.isEmpty())
        ES_RETURN_IF_FAILED(checkDatasetPush(push.dataset.id, HubAccess::fromVariables()));
    ES_ASSIGN_OR_RETURN(const RunSettings settings, collectSettingsOf(*this));
    RunPlan plan = runPlanFor(*this, settings);
    plan.isPreview = isPreview;
    return chooseTarget(plan, baseUrl.isEmpty() ? targetName : baseUrl).map([&] { return plan; });
}

CollectJob::CollectJob(CollectRequest request, RunPlan plan, QObject *parent)
    : Job(parent), m_request(std::move(request)), m_plan(std::move(plan))
{
}

Task<> CollectJob::run()
{
    const bool pushes = !m_request.push.dataset.id.isEmpty();
    RolloutWriter::Options output = m_request.output;
    output.folder = absolutePath(output.folder);
    ES_TRY_VALUE(m_writer, RolloutWriter::open(output));
    ES_AWAIT(Result<> outcome, collect());
    const RolloutWriter::Tally &tally = m_writer->tally();
    if (m_playing && m_playing->played())
        emit collected(tally);
    if (!outcome && outcome.error().code == ErrorCode::Cancelled && output.resumes)
        outcome.error().hint =
            compose("%1Run the same command again to resume.", pushes ? "Nothing was pushed. " : "");
    ES_TRY(outcome);
    if (tally.failed + tally.unscored > 0 && tally.collected + tally.dropped == 0)
        co_return fail(ErrorCode::Failed,
                       tally.failed > 0 ? "Every episode failed." : "Every episode is unscored.",
                       pushes && tally.skipped > 0
                           ? "Nothing was pushed. To push only the earlier rollouts, run it again with -n 1."
                           : "");
    if (!pushes)
        co_return {};

    RolloutPush push = m_request.push;
    push.folder = output.folder;
    push.projectFolder = m_plan.target.projectFolder();
    HubClient hub(HubAccess::fromVariables(), stopToken());
    connect(&hub, &HubHttp::noted, this, &CollectJob::log);
    ES_TRY_VALUE(m_pushed, pushRollouts(&hub, push, std::bind_front(&CollectJob::ask, this)));
    co_return {};
}

Task<> CollectJob::collect()
{
    ES_TRY_VALUE(m_runFolder, makeScratchFolder("collect"));
    m_plan.folder = m_runFolder->path();
    m_plan.knownInputs = m_writer->knownInputs();
    m_plan.skipped = m_writer->skipWritten(m_plan.settings.episodes);
    EvalJob &job = m_playing.emplace(m_plan, nullptr);
    Result<> written;
    const auto unlessFailed = [&](const std::function<Result<>()> &work) {
        written = written.and_then(work);
        if (!written)
            job.cancel();
    };
    const QObject context;
    connect(&job, &Job::logged, this, &CollectJob::log);
    connect(&job, &EvalJob::begun, &context, [&] { unlessFailed([this] { return begin(); }); });
    connect(&job, &EvalJob::episodesEnded, &context,
            [&](const std::vector<qint64> &episodes) { unlessFailed([&] { return write(episodes); }); });
    ES_AWAIT(const Result<> played, job.runToEnd(stopToken()));
    if (!job.fileChanges().isEmpty())
        log(job.fileChanges().summary());
    ES_TRY(written);
    if (job.played() && !job.played()->outcomes().empty())
        ES_TRY(m_writer->follow(*job.played()));
    ES_TRY(m_writer->finish());
    co_return played;
}

Result<> CollectJob::begin()
{
    const bool hasEndpoint = !m_request.endpoint.isEmpty();
    Json more{{"llm_port", m_request.endpointPort && hasEndpoint ? Json(*m_request.endpointPort) : Json()}};
    if (!m_request.baseUrl.isEmpty() && !m_request.targetName.isEmpty())
        more["env"] = m_request.targetName.toStdString();
    // A query may hold a key, and this file is made to be published.
    if (hasEndpoint)
        more["llm_endpoint"] = m_request.endpoint.section('?', 0, 0).toStdString();
    Result<> begun = m_writer->begin(*m_playing->played(), m_plan.builtIns, more);
    for (const QString &warning : m_playing->played()->header().warnings)
        log("warning: " + warning);
    if (!m_writer->backupPath().isEmpty())
        log("The earlier rollouts are now in " + m_writer->backupPath());
    return begun;
}

Result<> CollectJob::write(const std::vector<qint64> &episodes)
{
    const EvalRun &run = *m_playing->played();
    ES_RETURN_IF_FAILED(m_writer->follow(run));
    for (const qint64 episode : episodes) {
        ES_ASSIGN_OR_RETURN(const QString remark, m_writer->add(*run.find(episode)));
        if (!remark.isEmpty())
            log(remark);
        QFile::remove(EvalRun::episodePath(run.folder(), episode));
    }
    return {};
}

} // namespace es
