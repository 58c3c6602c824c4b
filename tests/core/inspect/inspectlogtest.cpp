#include "tests/support/testing.h"

#include "core/inspect/inspectlog.h"
#include "core/inspect/loglist.h"
#include "core/inspect/taskfile.h"

#include <QTemporaryDir>

namespace es::testing {

class InspectLogTest : public QObject
{
    Q_OBJECT

    /// Written with single quotes.
    static std::string logText(const QString &members, const QString &status = "success")
    {
        return compose("{'version': 2, 'status': '%1', 'eval': {'task': 't', 'model': 'p/m'}, %2}", status,
                       members)
            .replace('\'', '"')
            .toStdString();
    }
    static InspectLog withScores(const QString &scores)
    {
        return InspectLog::parse(logText("'results': {'scores': [" + scores + "]}")).value();
    }
    static QString flat(const std::vector<InspectLog> &logs)
    {
        return jsonText(scoresOf(logs)).replace('"', '\'');
    }

private slots:
    void metricsOfOneNameAreKeptApart()
    {
        const InspectLog log = withScores(
            "{'name': 'a', 'metrics': {'stderr': {'value': 0.1}, 'accuracy': {'value': 0.5}}},"
            "{'name': 'b', 'reducer': 'max', 'metrics': {'accuracy': {'value': 1}}},"
            "{'name': 'b', 'reducer': 'mean', 'metrics': {'accuracy': {'value': 0.25}}},"
            "{'name': 'c', 'metrics': {'x': {'value': 1}}}, {'name': 'c', 'metrics': {'x': {'value': 2}}}");
        QCOMPARE(flat({log}), "{'stderr':0.1,'a/accuracy':0.5,'b/max/accuracy':1.0,'b/mean/accuracy':0.25,"
                              "'c/x/1':1.0,'c/x/2':2.0}");
        QCOMPARE(log.headline()->key, "a/accuracy");
    }

    void everyLogOfARunIsInTheScores()
    {
        const InspectLog first = withScores("{'name': 'a', 'metrics': {'mean': {'value': 1}}}");
        InspectLog second = first;
        second.model = "p/n";
        QCOMPARE(flat({first, second}), "{'p/m/mean':1.0,'p/n/mean':1.0}");
    }

    void aBareNaNIsNoValue()
    {
        QCOMPARE(flat({withScores(
                     "{'name': 'a', 'metrics': {'NaN': {'value': NaN}, 'b': {'value': -Infinity}}}")}),
                 "{'NaN':null,'b':null}");
    }

    void aTranscriptHasItsCallsAndAttachments()
    {
        const InspectLog log =
            InspectLog::parse(
                logText(
                    "'samples': [{'id': 7, 'input': [{'content': 'attachment://k'}], 'target': ['x', 'y'],"
                    "'attachments': {'k': 'long'}, 'scores': {'a': {'value': 'I'}, 'b': {'value': NaN}},"
                    "'messages': [{'role': 'assistant', 'content': [{'type': 'text', 'text': "
                    "'attachment://k'},"
                    "{'type': 'image'}], 'tool_calls': [{'function': 'go', 'arguments': {}}]}]},"
                    "{'id': 'odd', 'messages': 3, 'scores': [], 'epoch': 'x', 'error': {'message': "
                    "'boom'}}]"))
                .value();
        const InspectLog::Sample &sample = log.samples.at(0);
        QCOMPARE((QStringList{sample.id, sample.input, sample.target}), (QStringList{"7", "long", "x\ny"}));
        QCOMPARE(sample.messages.at(0).text, "long\n[image]\ngo({})");
        QCOMPARE(sample.scores.at(0).value + ' ' + sample.scores.at(1).value, "incorrect unscored");
        // One has an error, and this one is unscored.
        QCOMPARE(log.failedSamples(), 2);
    }

    void failuresAreCountedWithoutLoggedSamples()
    {
        const char *text =
            R"({"status": "success", "eval": {}, "results": {"total_samples": 9, "completed_samples": 7}})";
        QCOMPARE(InspectLog::parse(text).value().failedSamples(), 2);
    }

    void onlySuccessSucceeds()
    {
        const auto ending = [](const char *status) {
            return outcome(InspectLog::parse(logText("'error': {'message': 'boom'}", status))->outcome());
        };
        QCOMPARE(ending("success"), "ok");
        QCOMPARE(ending("error"), "The task t failed. boom");
        VERIFY_CONTAINS(ending("started"), "was killed");
        VERIFY_CONTAINS(ending("cancelled"), "was cancelled");
    }

    void otherFilesAreRefusedAndListedAsSuch()
    {
        VERIFY_CONTAINS(outcome(InspectLog::parse("[]")), "not an Inspect log");
        VERIFY_CONTAINS(outcome(InspectLog::parse(logText("'version': 3"))), "format 3");
        const QTemporaryDir folder;
        const QByteArray good = QByteArray::fromStdString(logText("'results': {}", "error"));
        QVERIFY(writeFile(folder.filePath("marked.JSON"), "\xEF\xBB\xBF" + good + "\r\n"));
        QVERIFY(writeFile(folder.filePath("torn.json"), good.left(40)));
        QStringList results;
        std::ranges::transform(listInspectLogs(folder.path(), {}), std::back_inserter(results),
                               &ListedLog::result);
        results.sort();
        QCOMPARE(results, (QStringList{"error", "unreadable"}));
    }

    void theDefaultsAreThoseOfTheWrittenTask()
    {
        const TaskFile::Defaults usual = TaskFile::defaultsFor(std::nullopt, false);
        QCOMPARE(usual.episodes.value_or(0), 10);
        QCOMPARE(usual.maxSteps, 30);
        const TaskFile::Defaults example =
            TaskFile::defaultsFor(Target{Target::Kind::BuiltIn, "echo"}, false);
        QVERIFY(example.hasExampleRows && !example.episodes);
        QCOMPARE(example.maxSteps, 1);
    }
};

REGISTER_TEST(InspectLogTest);

} // namespace es::testing

#include "inspectlogtest.moc"
