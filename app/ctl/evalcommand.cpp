#include "commands.h"
#include "evalflags.h"
#include "inspectcommand.h"
#include "nativeeval.h"
#include "options.h"

#include "core/base/files.h"
#include "core/base/text.h"

#include <CLI/CLI.hpp>

namespace es::cli {

namespace {

constexpr const char *nativeGroup = "With --harness native";
constexpr const char *inspectGroup = "With --harness inspect";

struct EvalCommand
{
    EvalFlags flags;
    QString harness;
    QString configPath;
    QString promptPath;
    Json parameters = Json::object();
    NativeEvalFlags native;
    InspectFlags inspect;
};

void declareSharedParameters(CLI::App &command, Json &parameters)
{
    using enum ParameterKind;
    const auto add = [&](const char *flag, const char *key, ParameterKind kind, const char *help) {
        return addParameter(command, flag, parameters, key, kind, help);
    };
    add("--policy", "policy", Text,
        "random, optimal, fixed:JSON, recorded:FILE, program:COMMAND, openai/NAME, anthropic/NAME or a URL");
    add("-n,--episodes", "episodes", Integer, "How many episodes to play");
    add("--seed", "seed", Integer, "The first episode's seed. Each later one has the next");
    add("--max-steps", "max_steps", Integer, "Cut an episode off after this many steps");
    add("--reset", "reset", Object, "Arguments for each reset");
    add("--parallel", "parallel", Integer, "How many episodes to play at once");
    add("--model", "model", Text, "The model at an address, or for Inspect any that it takes");
    add("--model-base-url", "model_base_url", Text, "Where the model is served, with its /v1");
    add("--prompt", "prompt", Text, "The model's system prompt");
    command.add_flag_callback(
        "--no-functions", [&parameters] { parameters["functions"] = false; },
        "Ask the model for JSON in its text");
    addShowRewards(command, parameters);
    add("--temperature", "temperature", Number, "The model's temperature");
    add("--max-tokens", "max_tokens", Integer, "The most tokens in one answer");
    add("--max-retries", "max_retries", Integer, "How often a failed request to the model is sent again");
    add("--model-timeout", "timeout", Number, "Seconds to wait for a model's or a program's answer");
}

/// Puts the flags that `declare` adds under a heading, by which the other harness can refuse them.
void declareInGroup(CLI::App &command, const char *group, const std::function<void()> &declare)
{
    const std::string usual = command.option_defaults()->get_group();
    command.option_defaults()->group(group);
    declare();
    command.option_defaults()->group(usual);
}

int evaluate(EvalCommand &command, const CLI::App &declared)
{
    EvalConfig &config = command.flags.config;
    if (!command.configPath.isEmpty()) {
        const Result<EvalConfig> read = EvalConfig::read(command.configPath);
        if (!read)
            return report(read.error());
        config = *read;
    }
    config.parameters.update(command.parameters);
    if (!command.promptPath.isEmpty()) {
        const Result<QString> prompt = readText(command.promptPath);
        if (!prompt)
            return report(prompt.error());
        config.parameters["prompt"] = prompt->toStdString();
    }
    if (!std::isfinite(command.flags.minReturn.value_or(0)))
        return report({ErrorCode::Usage, "--min-return needs a number."});
    const QString harness = command.harness.isEmpty() ? config.harnessName : command.harness;
    const bool usesInspect = harness.contains("inspect", Qt::CaseInsensitive);
    for (const CLI::Option *option : declared.get_options()) {
        const std::string &group = option->get_group();
        if (option->count() > 0 && group == (usesInspect ? nativeGroup : inspectGroup))
            return report({ErrorCode::Usage, compose("%1 is for --harness %2.", option->get_name(),
                                                     usesInspect ? "native" : "inspect")});
    }
    return usesInspect ? evaluateWithInspect(command.flags, command.inspect)
                       : evaluateNatively(command.flags, command.native);
}

} // namespace

void declareEval(CLI::App &command, Action &action)
{
    const auto eval = std::make_shared<EvalCommand>();
    EvalFlags &flags = eval->flags;
    addText(command, "TARGET", flags.target,
            "A built-in, project, level file, plugin, URL, docker:IMAGE or hub:OWNER/NAME");
    addText(command, "--harness", eval->harness, "What runs the episodes; native by default")
        ->check(CLI::IsMember({"native", "inspect"}, CLI::ignore_case));
    addText(command, "--config", eval->configPath, "An EvalConfig. Flags replace its parameters")
        ->type_name("FILE");
    declareSharedParameters(command, eval->parameters);
    addText(command, "--prompt-file", eval->promptPath, "The system prompt, from a file")
        ->type_name("FILE")
        ->excludes("--prompt");
    command.add_flag("--json", flags.printsJson, "Print an EvalResult");
    command.add_option("--min-return", flags.minReturn, "Exit with 1 if the mean return is lower");
    command
        .add_option("--max-error-rate", flags.maxErrorRate,
                    "Exit with 1 above this share; 0 with --min-return")
        ->check(numberFrom(0.0, 1.0));
    addText(command, "-o,--output", flags.outputFolder, "Store the run in this folder")->type_name("DIR");
    flags.connection.declare(command);
    flags.connection.run.declareInPlace(command);
    declareInGroup(command, nativeGroup, [&] { eval->native.declare(command, eval->parameters); });
    declareInGroup(command, inspectGroup, [&] { eval->inspect.declare(command, eval->parameters); });
    command.footer("Example: envctl eval grid_world --policy random --episodes 1000");
    command.callback(
        [eval, &command, &action] { action = [eval, &command] { return evaluate(*eval, command); }; });
}

} // namespace es::cli
