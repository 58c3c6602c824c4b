#include "commands.h"

#include <CLI/CLI.hpp>

namespace {

void declareCommands(CLI::App &program, es::cli::Action &action)
{
    using namespace es::cli;
    declareInit(*program.add_subcommand("init", "Create a project"), action);
    declareServe(*program.add_subcommand("serve", "Serve an environment until stopped"), action);
    declareTasks(*program.add_subcommand("tasks", "List an environment's tasks"), action);
    declarePlay(*program.add_subcommand("play", "Reset and step an environment"), action);
    declareShow(*program.add_subcommand("show", "Say what Play would show, and save a picture of it"),
                action);
    declareReplay(*program.add_subcommand("replay", "Play an episode again, and name the first difference"),
                  action);
    declareTest(*program.add_subcommand("test", "Replay a project's test episodes"), action);
    declareValidate(*program.add_subcommand("validate", "Check an environment for faults"), action);
    declareAudit(*program.add_subcommand("audit", "Look for wrong answers that earn full reward"), action);
    declareEval(*program.add_subcommand("eval", "Score a policy or a model on an environment"), action);
    declareRegrade(*program.add_subcommand("regrade", "Score a run's stored actions with today's code"),
                   action);
    declareRuns(*program.add_subcommand("runs", "List, show and compare evaluation runs"), action);
    declareBench(*program.add_subcommand("bench", "Measure an environment's steps a second and latency"),
                 action);
    declareCollect(*program.add_subcommand("collect", "Write rollouts for training"), action);
    declareTrainer(*program.add_subcommand("trainer", "Write a script that trains a model with TRL"), action);
    declareCompare(*program.add_subcommand("compare", "Name the first step at which two episodes differ"),
                   action);
    declareExport(
        *program.add_subcommand("export", "Print an episode as CSV, a Python script or a validation plan"),
        action);
    declareBuild(*program.add_subcommand("build", "Build a project's image and play it"), action);
    declarePush(*program.add_subcommand("push", "Ship a project to a Hub Space or a registry"), action);
    declareDeploy(
        *program.add_subcommand("deploy", "Run an image as replicas, with Compose or on Kubernetes"), action);
    declareFork(*program.add_subcommand("fork", "Copy a Space on the Hub"), action);
    declareSpace(*program.add_subcommand("space", "Search, download and manage Spaces"), action);
    declareMcp(*program.add_subcommand("mcp", "Offer these commands to a coding agent, as MCP tools"),
               action);
    declareDoctor(*program.add_subcommand("doctor", "Report which dependencies are installed"), action);
    program.require_subcommand(0, 1);
    program.footer(R"(Example: envctl play grid_world --action '{"action": "DOWN"}')");
    action = [&program] {
        printProgress(QString::fromStdString(program.help()).trimmed());
        return BadUsage;
    };
}

} // namespace

int main(int argc, char **argv)
{
    return es::cli::runProgram(argc, argv, "envctl",
                               "Creates, serves, plays, checks, evaluates and ships OpenEnv environments.",
                               declareCommands);
}
