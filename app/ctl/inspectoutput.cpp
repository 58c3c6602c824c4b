#include "inspectoutput.h"

#include "app/host/commandline.h"
#include "core/base/text.h"

namespace es::cli {
namespace {

void printTranscript(const InspectLog &log, const InspectLog::Sample &sample)
{
    const auto print = [](const QString &label, QString text) {
        if (!text.isEmpty())
            printResult(withoutControls(
                compose("  %1 %2", label.leftJustified(10), text.replace('\n', '\n' + QString(13, ' ')))));
    };
    printResult(withoutControls("Sample " + sample.id)
                + (log.epochs > 1 ? compose(", epoch %1", sample.epoch) : ""));
    for (const InspectLog::Message &message : sample.messages)
        print(message.role, message.text);
    print("target", sample.target);
    print("limit", sample.limit);
    print("error", sample.error);
    for (const InspectLog::Score &score : sample.scores)
        print(score.scorer, compose("%1  %2", score.value, score.explanation).trimmed());
    printResult({});
}

} // namespace

void printInspectLog(const InspectLog &log, bool withTranscripts)
{
    for (const InspectLog::Sample &sample : log.samples) {
        if (withTranscripts)
            printTranscript(log, sample);
    }
    printResult(withoutControls(
        compose("%1 with %2: %3", log.task, log.model, counted(std::ssize(log.samples), "sample"))));
    for (const InspectLog::Metric &metric : log.metrics)
        printResult(
            withoutControls(compose("  %1 %2", metric.key.leftJustified(20), metricText(metric.value))));
}

} // namespace es::cli
