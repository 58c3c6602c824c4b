#include "nativeeval.h"

#include "options.h"
#include "runoutput.h"

#include "app/host/commandline.h"
#include "core/base/text.h"
#include "core/eval/runreport.h"

#include <CLI/CLI.hpp>

namespace es::cli {

namespace {

Result<Json> nativeParametersOf(const EvalFlags &flags, const NativeEvalFlags &native, Json parameters)
{
    parameters.update(flags.config.parameters);
    if (native.resumed.isEmpty())
        parameters = RunSettings::withRecordedReset(std::move(parameters));
    return parseQuery(native.query).map([&](const Json &query) {
        if (!query.empty())
            parameters["query"] = query;
        return parameters;
    });
}

Result<EvalRequest> nativeRequestOf(const EvalFlags &flags, const NativeEvalFlags &native)
{
    const bool resumes = !native.resumed.isEmpty();
    const Result<QString> folder = resumes ? RunHeader::find(native.resumed, RunHeader::defaultLibrary())
                                   : flags.outputFolder.isEmpty() ? QString()
                                                                  : absolutePath(flags.outputFolder);
    const Result<RunHeader> earlier = resumes ? folder.and_then(RunHeader::read) : RunHeader();
    if (!earlier)
        return Failure(earlier.error());
    if (resumes && !flags.outputFolder.isEmpty())
        return fail(ErrorCode::Usage,
                    "A run is resumed in its own folder, so --output cannot go with --resume.");
    const QString target = !flags.target.isEmpty() ? flags.target
                           : resumes               ? earlier->environment.target
                                                   : flags.config.dataset;
    if (target.isEmpty())
        return fail(ErrorCode::Usage, "No target is named.", "Try: envctl eval grid_world --policy random");
    return nativeParametersOf(flags, native, resumes ? earlier->settings.toParameters() : Json::object())
        .and_then(RunSettings::fromParameters)
        .and_then([&](RunSettings settings) {
            settings.policy.folder = earlier->settings.policy.folder;
            return evalRequestFor(target, std::move(settings), flags.connection);
        })
        .map([&](EvalRequest request) {
            request.name = native.name;
            request.folder = *folder;
            request.resumes = resumes;
            return request;
        });
}

Result<> judgeScores(const Scores &scores, const EvalFlags &flags)
{
    if (scores.returns.empty())
        return fail(ErrorCode::Failed,
                    "Every episode ended with an error or is unscored, so there is no mean.");
    if (flags.minReturn && scores.outOfRange > 0)
        return fail(
            ErrorCode::Failed,
            compose("%1 had a reward outside the declared range.", counted(scores.outOfRange, "episode")),
            "Fix the grader, or correct the range in the manifest.");
    if (flags.minReturn && scores.meanReturn.value < *flags.minReturn - 1e-12 * std::abs(*flags.minReturn))
        return fail(ErrorCode::Failed,
                    compose("The mean return, %1, is below %2.", scores.meanReturn.value, *flags.minReturn));
    return flags.judgeErrors(scores.errors + scores.unscored, scores.episodes);
}

void printRun(const EvalRun &run, const Scores &scores, const EvalFlags &flags, const SharedRun &baseline)
{
    const std::optional<RunComparison> comparison =
        baseline ? std::optional(RunComparison::of(*baseline, run)) : std::nullopt;
    QStringList cautions = cautionsOf(run, scores) + (comparison ? comparison->warnings : QStringList());
    cautions.removeDuplicates();
    printCautions(cautions);
    if (!flags.printsJson) {
        printScores(run, scores);
        if (comparison)
            printComparison(*comparison);
        return;
    }
    EvalConfig config = run.header().config();
    // As in OpenEnv, the result holds the config that it was given.
    if (!flags.config.harnessName.isEmpty()) {
        const Json used = config.parameters;
        config = flags.config;
        config.dataset = flags.target.isEmpty() ? config.dataset : flags.target;
        for (const char *mayHoldSecrets : {"policy", "reset", "query"}) {
            if (hasMember(config.parameters, mayHoldSecrets) && hasMember(used, mayHoldSecrets))
                config.parameters[mayHoldSecrets] = used[mayHoldSecrets];
        }
    }
    Json printed = scores.toJson();
    if (comparison)
        printed["comparison"] = comparison->toJson();
    printResult(jsonText(config.resultWith(printed), 2));
}

} // namespace

void NativeEvalFlags::declare(CLI::App &command, Json &parameters)
{
    using enum ParameterKind;
    const auto addSwitch = [&](const char *flag, const char *key, bool value, const char *help) {
        command.add_flag_callback(flag, [&parameters, key, value] { parameters[key] = value; }, help);
    };
    addText(command, "--name", name, "A name for the run");
    addText(command, "--resume", resumed, "Play what a run lacks: its folder, its name or latest")
        ->type_name("RUN");
    addText(command, "--compare", baseline, "Also give the difference from that run")->type_name("RUN");
    addText(command, "--csv", csvPath, "Write one row an episode")->type_name("FILE");
    addParameter(command, "--success-threshold", parameters, "success_threshold", Number,
                 "The least that counts as a success");
    addParameter(command, "--success-on", parameters, "success_on", Text,
                 "What must reach it: final_reward (the default) or return");
    addParameter(command, "--token-budget", parameters, "token_budget", Integer,
                 "Stop once the model has read and written this many");
    command.add_flag("--preview", previews, "Print what the model would be sent first, and play nothing");
    addQuery(command, query);
    addSwitch("--reuse-sessions", "reuse_sessions", true, "Play one episode after another on a session");
    addSwitch("--skip-states", "read_states", false, "Do not ask a server for its state after each step");
}

int evaluateNatively(const EvalFlags &flags, const NativeEvalFlags &native)
{
    const Result<SharedRun> baseline =
        native.baseline.isEmpty() ? SharedRun() : openStoredRun(native.baseline);
    if (!baseline)
        return report(baseline.error());
    const Result<EvalRequest> request = nativeRequestOf(flags, native);
    if (!request)
        return report(request.error());
    if (native.previews)
        return printPreview(*request);

    EvalJob job(*request, nullptr);
    awaitEvalJob(job);
    const SharedRun &run = job.played();
    const Scores scores = run ? Scores::of(*run) : Scores();
    Result<> outcome = job.outcome();
    if (scores.episodes > 0)
        printRun(*run, scores, flags, *baseline);
    if (run && !native.csvPath.isEmpty()) {
        const Result<> written =
            writeFileInPieces(native.csvPath, std::bind_front(writeRunCsv, std::cref(*run)));
        outcome = outcome ? written : outcome;
    }
    outcome = outcome.and_then([&] { return judgeScores(scores, flags); });
    const int code = outcome ? Success : report(outcome.error());
    if (run)
        printProgress(run->isComplete() ? "The run is in " + run->folder()
                                        : "Go on with: envctl eval --resume " + shellQuoted(run->folder()));
    return code;
}

} // namespace es::cli
