#include "commands.h"
#include "options.h"
#include "runoutput.h"
#include "targetrun.h"

#include "core/base/text.h"
#include "core/eval/speedjob.h"

#include <CLI/CLI.hpp>

namespace es::cli {
namespace {

struct BenchFlags
{
    QString target = ".";
    std::vector<int> sessions{1, 8, 64};
    double seconds = 3;
    Json parameters = Json::object();
    Json action = Json::object();
    std::vector<std::string> query;
    bool printsJson = false;
    ConnectionFlags connection;
};

QString benchRow(const QStringList &cells)
{
    QString row = cells.first().rightJustified(8);
    for (const QString &cell : cells.mid(1))
        row += cell.rightJustified(12);
    return row;
}

/// With three digits that mean something.
QString benchNumber(double value)
{
    return QLocale(QLocale::English)
        .toString(value, 'f',
                  value >= 100  ? 0
                  : value >= 10 ? 1
                  : value >= 1  ? 2
                                : 3);
}

void printRound(const SpeedFigures &round, bool isFirst)
{
    const auto time = [](const Latencies &all, double share) {
        return all.count() > 0 ? benchNumber(all.within(share)) + " ms" : QString("-");
    };
    if (isFirst)
        printResult(
            benchRow({"Sessions", "Steps/s", "Step p50", "Step p99", "Slowest", "Reset p50", "Errors"}));
    printResult(benchRow({toQString(round.sessions), benchNumber(round.stepsASecond()),
                          time(round.steps, 0.5), time(round.steps, 0.99), time(round.steps, 1.0),
                          time(round.resets, 0.5), toQString(round.errors)}));
}

void printBenchNotes(const std::vector<SpeedFigures> &rounds)
{
    const auto first = [&](auto holds) {
        const auto found = std::ranges::find_if(rounds, holds);
        return found == rounds.end() ? nullptr : &*found;
    };
    if (const auto *round =
            first([](const SpeedFigures &each) { return each.sessions < each.wantedSessions; })) {
        printProgress(compose("warning: The server took only %1 of %2. Its limit is --max-sessions, "
                              "MAX_CONCURRENT_ENVS, or max_concurrent_envs in a Python app.",
                              round->sessions, counted(round->wantedSessions, "session")));
    }
    if (const auto *round = first([](const SpeedFigures &each) { return each.errors > 0; }))
        printProgress("warning: Errors do not count as steps. The first was: " + round->firstError->message);
    if (const auto *round = first([](const SpeedFigures &each) { return each.isClientBound; })) {
        printProgress(compose("From %1 on, envctl itself was busy all the time, so the server can do more.",
                              counted(round->sessions, "session")));
    }
}

Result<EvalRequest> benchRequestFrom(const BenchFlags &flags)
{
    Json parameters = flags.parameters;
    const Json &action = member(flags.action, "action");
    parameters["policy"] = action.is_object() ? "fixed:" + dumpJson(action) : "random";
    const Result<Json> query = parseQuery(flags.query);
    if (!query)
        return Failure(query.error());
    parameters["query"] = *query;
    return RunSettings::fromParameters(parameters).and_then([&](RunSettings settings) {
        // The probe has no need to ask whether seeds repeat in a new session.
        settings.reusesSessions = true;
        return evalRequestFor(flags.target, std::move(settings), flags.connection);
    });
}

int bench(const BenchFlags &flags)
{
    Result<EvalRequest> request = benchRequestFrom(flags);
    if (!request)
        return report(request.error());
    SpeedJob job(std::move(*request), QList<int>(flags.sessions.begin(), flags.sessions.end()),
                 fromSeconds(flags.seconds));
    QObject::connect(&job, &Job::logged, printProgress);
    if (!flags.printsJson) {
        QObject::connect(&job, &SpeedJob::roundEnded,
                         [&job] { printRound(job.rounds().back(), job.rounds().size() == 1); });
    }
    awaitJob(job);
    if (flags.printsJson && !job.rounds().empty()) {
        Json rounds = Json::array();
        std::ranges::transform(job.rounds(), std::back_inserter(rounds), &SpeedFigures::toJson);
        printResult(jsonText({{"target", flags.target.toStdString()}, {"rounds", rounds}}, 2));
    }
    if (!job.outcome())
        return report(job.outcome().error());
    printBenchNotes(job.rounds());
    return Success;
}

} // namespace

void declareBench(CLI::App &command, Action &action)
{
    const auto flags = std::make_shared<BenchFlags>();
    addText(command, "TARGET", flags->target,
            "A built-in, project, URL, docker:IMAGE or hub:OWNER/NAME; . by default");
    command
        .add_option("--sessions", flags->sessions,
                    "Sessions at once, with a round for each number; 1,8,64 by default")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(CLI::Range(1, 10'000).description(""))
        ->type_name("N,...");
    command.add_option("--seconds", flags->seconds, "The length of a round")
        ->check(numberFrom(0.01, 86'400.0))
        ->capture_default_str();
    addParameter(command, "--action", flags->action, "action", ParameterKind::Object,
                 "Take this action at every step; random ones by default");
    addParameter(command, "--reset", flags->parameters, "reset", ParameterKind::Object,
                 "Arguments for each reset");
    addParameter(command, "--seed", flags->parameters, "seed", ParameterKind::Integer,
                 "The first episode's seed");
    addParameter(command, "--max-steps", flags->parameters, "max_steps", ParameterKind::Integer,
                 "Reset after this many steps");
    addQuery(command, flags->query);
    command.add_flag("--json", flags->printsJson, "Print the figures as JSON");
    flags->connection.declare(command);
    flags->connection.run.declareInPlace(command);
    command.footer("Example: envctl bench my_game --sessions 1,16 --seconds 5");
    command.callback([flags, &action] { action = [flags] { return bench(*flags); }; });
}

} // namespace es::cli
