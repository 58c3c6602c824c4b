#include "commands.h"
#include "terminal.h"

#include "core/operations/bench.h"

namespace es::cli {
namespace {

QString benchRow(const QStringList &cells)
{
    QString row = cells.first().rightJustified(8);
    for (const QString &cell : cells.mid(1))
        row += cell.rightJustified(12);
    return row;
}

/// Shows about three significant digits.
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

int bench(const BenchRequest &request, bool printsJson)
{
    Result<RunPlan> plan = request.runPlan();
    if (!plan)
        return report(plan.error());
    askAboutSecrets(*plan);
    SpeedJob job(*plan, request.sessions, request.roundTime);
    QObject::connect(&job, &Job::logged, printProgress);
    if (!printsJson)
        QObject::connect(&job, &SpeedJob::roundEnded,
                         [&job] { printRound(job.rounds().back(), job.rounds().size() == 1); });
    const Result<> outcome = awaitJob(job);
    if (printsJson && !job.rounds().empty()) {
        Json rounds = Json::array();
        std::ranges::transform(job.rounds(), std::back_inserter(rounds), &SpeedFigures::toJson);
        printResult(jsonText({{"target", request.targetName.toStdString()}, {"rounds", rounds}}, 2));
    }
    return exitCodeOf(outcome.map([&job] { printBenchNotes(job.rounds()); }));
}

} // namespace

void declareBench(CLI::App &command, Action &action)
{
    const auto request = newRequest<BenchRequest>();
    const auto printsJson = std::make_shared<bool>();
    declareVerb(command, action,
                fieldsOf(*request) << switchField("--json", *printsJson, "Print the figures as JSON"),
                "bench my_game --sessions 1,16 --seconds 5",
                [request, printsJson] { return bench(*request, *printsJson); });
}

} // namespace es::cli
