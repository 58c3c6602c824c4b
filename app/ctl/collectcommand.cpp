#include "commands.h"
#include "connectionflags.h"
#include "hubflags.h"
#include "options.h"
#include "questions.h"
#include "runoutput.h"

#include "core/base/steps.h"
#include "core/base/text.h"
#include "core/base/userfolders.h"
#include "core/eval/rolloutpush.h"
#include "core/eval/rollouts.h"
#include "core/eval/runreport.h"

#include <CLI/CLI.hpp>

namespace es::cli {

namespace {

struct CollectFlags
{
    QString target;
    QString baseUrl;
    RolloutWriter::Options output;
    QString provider = "scripted";
    QString model;
    QString endpoint;
    std::optional<int> port;
    bool keepsLosses = false;
    bool previews = false;
    std::optional<double> minReward;
    RolloutPush push;
    /// With the defaults of `openenv collect`, but for its 200 tokens, in which no model can reason.
    Json parameters{{"episodes", 10}, {"max_steps", 9}, {"temperature", 0.2}, {"read_states", false}};
    ConnectionFlags connection;
};

Result<RunSettings> collectSettingsOf(const CollectFlags &flags)
{
    Json parameters = flags.parameters;
    const bool usesModel = !flags.endpoint.isEmpty() || flags.provider.toLower() != "scripted";
    if (usesModel && hasMember(parameters, "policy"))
        return fail(ErrorCode::Usage, "--policy takes the place of --provider and --llm-endpoint.");
    if (usesModel == flags.model.isEmpty() && !hasMember(parameters, "policy"))
        return fail(ErrorCode::Usage, usesModel ? "A provider or an endpoint needs --model."
                                                : "--model needs --provider or --llm-endpoint.");
    if (!flags.endpoint.isEmpty()) {
        QUrl url(flags.endpoint);
        url.setPort(url.port(flags.port.value_or(-1)));
        parameters["model_base_url"] = (url.isValid() ? url.toString() : flags.endpoint).toStdString();
    }
    if (usesModel)
        parameters["policy"] =
            compose("%1/%2", flags.endpoint.isEmpty() ? flags.provider : "openai", flags.model).toStdString();
    else if (!flags.model.isEmpty())
        parameters["model"] = flags.model.toStdString();
    parameters.emplace("policy", "scripted");
    parameters = RunSettings::withRecordedReset(std::move(parameters));

    // What OpenEnv's own collector sends for these.
    if (flags.target.startsWith("reasoning_gym:") && !flags.baseUrl.isEmpty())
        parameters["reset"].update(
            {{"dataset_name", flags.target.section(':', 1).toStdString()}, {"size", 1}});
    if (const Json config = member(parameters, "dataset_config"); !config.is_null())
        parameters["reset"]["dataset_config"] = config;
    parameters.erase("dataset_config");
    return RunSettings::fromParameters(parameters);
}

Result<EvalRequest> collectRequestOf(const CollectFlags &flags)
{
    if (flags.target.isEmpty() && flags.baseUrl.isEmpty())
        return fail(ErrorCode::Usage, "No target is named.",
                    "Try: envctl collect number_guessing -o rollouts");
    if (!flags.push.dataset.id.isEmpty()) {
        const Result<> mayPush = checkDatasetPush(flags.push.dataset.id, HubAccess::fromVariables());
        if (!mayPush)
            return Failure(mayPush.error());
    }
    return collectSettingsOf(flags).and_then([&](const RunSettings &settings) {
        return evalRequestFor(flags.baseUrl.isEmpty() ? flags.target : flags.baseUrl, settings,
                              flags.connection);
    });
}

/// Writes each episode as it ends. The run itself is only scratch.
Result<> collectInto(RolloutWriter &writer, EvalJob &job, const CollectFlags &flags, const BuiltIns &builtIns)
{
    Result<> written;
    const auto check = [&](const Result<> &result) {
        written = written ? result : written;
        if (!written)
            job.cancel();
    };
    QObject::connect(&job, &EvalJob::begun, [&] {
        Json more{{"llm_port", flags.port && !flags.endpoint.isEmpty() ? Json(*flags.port) : Json()}};
        if (!flags.baseUrl.isEmpty() && !flags.target.isEmpty())
            more["env"] = flags.target.toStdString();
        // A query may hold a key, and this file is made to be published.
        if (!flags.endpoint.isEmpty())
            more["llm_endpoint"] = flags.endpoint.section('?', 0, 0).toStdString();
        check(writer.begin(*job.played(), builtIns, more));
        printCautions(job.played()->header().warnings);
        if (!writer.backupPath().isEmpty())
            printProgress("The earlier rollouts are now in " + writer.backupPath());
    });
    QObject::connect(&job, &EvalJob::episodesEnded, [&](const std::vector<qint64> &episodes) {
        if (written)
            check(writer.follow(*job.played()));
        for (const qint64 episode : episodes) {
            if (written)
                check(writer.add(*job.played()->find(episode)).map([](const QString &failure) {
                    if (!failure.isEmpty())
                        printProgress(failure);
                }));
            QFile::remove(EvalRun::episodePath(job.played()->folder(), episode));
        }
    });
    awaitEvalJob(job);
    if (!job.fileChanges().isEmpty())
        printProgress(job.fileChanges().summary());
    if (written && job.played() && !job.played()->outcomes().empty())
        written = writer.follow(*job.played());
    return written.and_then([&] { return writer.finish(); }).and_then([&] { return job.outcome(); });
}

void pushCollected(HubClient &hub, RolloutPush push, const Callback<> &done)
{
    pushRollouts(hub, push, [&hub, push, done](const Result<PushedDataset> &pushed) mutable {
        if (!pushed && pushed.error().code == ErrorCode::WouldOverwrite
            && askYesOrNo(pushed.error().message + " Go on?") == true) {
            push.dataset.overwrites = true;
            return pushCollected(hub, push, done);
        }
        done(pushed.map([](const PushedDataset &dataset) {
            printProgress(dataset.info.isPrivate
                              ? "The dataset is private. To publish it, run this again with --public."
                              : "The dataset is public.");
            printResult(dataset.page.toString());
        }));
    });
}

int collect(CollectFlags &flags)
{
    flags.output.folder = absolutePath(flags.output.folder);
    flags.output.leastReward = flags.minReward     ? flags.minReward
                               : flags.keepsLosses ? std::nullopt
                                                   : std::optional(0.0);
    Result<EvalRequest> request = collectRequestOf(flags);
    if (request && flags.previews)
        return printPreview(*request);
    const auto writer =
        request.and_then([&](const EvalRequest &) { return RolloutWriter::open(flags.output); });
    if (!writer)
        return report(writer.error());
    const auto scratch = makeScratchFolder("collect");
    if (!scratch)
        return report(scratch.error());
    request->folder = (*scratch)->path();
    request->knownInputs = (*writer)->knownInputs();
    request->skipped = (*writer)->skipWritten(request->settings.episodes);

    auto job = std::make_unique<EvalJob>(*request, nullptr);
    const Result<> outcome = collectInto(**writer, *job, flags, request->builtIns);
    const RolloutWriter::Tally &tally = (*writer)->tally();
    if (job->played())
        printResult(tally.summary());
    if (const qint64 scored = tally.collected + tally.dropped; scored > 0)
        printResult(
            compose("Their mean reward is %1, with those that were dropped%2.",
                    scoreText(tally.rewards / static_cast<double>(scored)),
                    tally.failed > 0 ? compose(" but without the %1 that failed", tally.failed) : QString()));
    if (tally.droppedUnfinished > 0)
        printProgress(compose("warning: %1 of those dropped ran out of turns. --max-turns is %2.",
                              tally.droppedUnfinished, request->settings.maxSteps));
    // The handler for Ctrl+C goes with it, and the push has one of its own.
    job.reset();
    if (!outcome && outcome.error().code == ErrorCode::Cancelled && flags.output.resumes)
        printProgress(compose("%1Run the same command again to go on.",
                              flags.push.dataset.id.isEmpty() ? "" : "Nothing was pushed. "));
    if (!outcome)
        return report(outcome.error());
    if (tally.failed + tally.unscored > 0 && tally.collected + tally.dropped == 0)
        return report(
            {ErrorCode::Failed, tally.failed > 0 ? "Every episode failed." : "Every episode is unscored."});
    if (flags.push.dataset.id.isEmpty())
        return Success;
    flags.push.folder = flags.output.folder;
    if (request->target.kind == Target::Kind::Project)
        flags.push.projectFolder = request->target.location;
    return runWithHub({},
                      [&](HubClient &hub, const Callback<> &done) { pushCollected(hub, flags.push, done); });
}

} // namespace

void declareCollect(CLI::App &command, Action &action)
{
    using enum ParameterKind;
    const auto flags = std::make_shared<CollectFlags>();
    const auto add = [&](const char *flag, const char *key, ParameterKind kind, const char *help) {
        addParameter(command, flag, flags->parameters, key, kind, help);
    };
    addText(command, "TARGET", flags->target, "Any target. With --base-url, only a name for metadata.json");
    addText(command, "--base-url", flags->baseUrl, "The environment's server")->type_name("URL");
    addText(command, "-o,--output-dir", flags->output.folder, "For results.jsonl and metadata.json")
        ->type_name("DIR")
        ->required();
    add("-n,--num-episodes", "episodes", Integer, "10 by default");
    add("--max-turns", "max_steps", Integer, "The most steps in an episode; 9 by default");
    addText(command, "--episode-id-prefix", flags->output.idPrefix, "ep by default, for ids from ep-000000");
    command.add_flag("--resume,!--no-resume", flags->output.resumes,
                     "Skip the ids that are there (the default), or move the file aside");
    addText(command, "--provider", flags->provider,
            "Who plays; scripted takes the first legal action, else a random one")
        ->check(CLI::IsMember({"scripted", "openai", "anthropic"}, CLI::ignore_case));
    addText(command, "--model", flags->model, "The model's name");
    addText(command, "--llm-endpoint", flags->endpoint, "An OpenAI-compatible server")->type_name("URL");
    command.add_option("--llm-port", flags->port, "Its port, if the URL has none")
        ->check(CLI::Range(1, 65535).description(""));
    add("--policy", "policy", Text, "Any policy of envctl eval, in place of a provider");
    add("--temperature", "temperature", Number, "0.2 by default");
    add("--max-tokens", "max_tokens", Integer, "In one answer, with its reasoning");
    add("--system-prompt", "prompt", Text, "For the model");
    addShowRewards(command, flags->parameters);
    command.add_flag("--preview", flags->previews,
                     "Print what the model would be sent first, and play nothing");
    add("--token-budget", "token_budget", Integer, "Stop once the model has read and written this many");
    add("--max-retries", "max_retries", Integer, "How often a failed request to the model is sent again");
    add("--model-timeout", "timeout", Number, "Seconds to wait for a model's or a program's answer");
    add("--seed", "seed", Integer, "That of episode 0. Each later one has the next");
    add("--parallel", "parallel", Integer, "How many episodes to play at once");
    add("--reset", "reset", Object, "Arguments for each reset");
    add("--dataset-config", "dataset_config", Object, "The reset argument of that name");
    command.add_flag("--keep-losses", flags->keepsLosses, "Also keep episodes whose last reward is below 0")
        ->excludes(command.add_option("--min-reward", flags->minReward,
                                      "Keep those whose last reward reaches this"));
    DatasetPush &dataset = flags->push.dataset;
    CLI::Option *push = addText(command, "-H,--push-to-hub", dataset.id, "Then push them to this dataset")
                            ->type_name("OWNER/NAME");
    command
        .add_flag_callback(
            "--private", [&dataset] { dataset.isPrivate = true; },
            "Refuse a dataset that is public; a new one is private anyway")
        ->needs(push)
        ->excludes(command
                       .add_flag_callback(
                           "--public", [&dataset] { dataset.isPrivate = false; }, "Make the dataset public")
                       ->needs(push));
    command
        .add_flag("--overwrite", dataset.overwrites,
                  "Replace rollouts in the dataset that this folder does not have")
        ->needs(push);
    addTexts(command, "--allow-token", flags->push.allowedTokens, "Push that file although it holds a token")
        ->type_name("FILE")
        ->needs(push);
    addText(command, "--commit-message", dataset.summary, "For the push")->needs(push);
    flags->connection.declare(command);
    flags->connection.run.declareInPlace(command);
    command.footer("Example: envctl collect grid_world --policy optimal -n 100 -o rollouts");
    command.callback([flags, &action] { action = [flags] { return collect(*flags); }; });
}

} // namespace es::cli
