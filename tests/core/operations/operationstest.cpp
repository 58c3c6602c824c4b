#include "tests/support/testing.h"

#include "core/operations/bench.h"
#include "core/operations/check.h"
#include "core/operations/collect.h"
#include "core/operations/deploy.h"
#include "core/operations/evaluate.h"
#include "core/operations/flags.h"
#include "core/operations/replay.h"
#include "core/operations/ship.h"
#include "core/operations/test.h"

#include <CLI/CLI.hpp>

namespace es::testing {

class OperationsTest : public QObject
{
    Q_OBJECT

    using Words = QMap<QString, QStringList>;

    struct ReadCommand
    {
        /// What each field of the request holds.
        Words values;
        QStringList written;
    };

    template<typename Request>
    static Result<ReadCommand> read(Fields (*table)(Request &), const QStringList &words)
    {
        Request request;
        if constexpr (std::is_base_of_v<TargetSpec, Request>)
            request.builtIns = builtIns();
        const Fields fields = table(request);
        const auto given = std::make_shared<FieldValues>();
        CLI::App parser;
        declareFlags(parser, fields, given);
        std::vector<std::string> lastFirst;
        for (const QString &word : words.mid(1))
            lastFirst.insert(lastFirst.begin(), word.toStdString());
        try {
            parser.parse(lastFirst);
        } catch (const CLI::ParseError &error) {
            return fail(ErrorCode::Usage, error.what());
        }
        return readFields(fields, *given).map([&] {
            ReadCommand result{{}, commandFor(request).arguments};
            for (const Field &field : fields) {
                if (field.write)
                    result.values[field.name()] = field.write();
            }
            return result;
        });
    }

    /// The ways to give the flag. One of them must differ from the default.
    static QList<QStringList> samplesOf(const Field &field)
    {
        const Words byType{{"INT", {"3"}},          {"NUMBER", {"0.5"}},
                           {"SECONDS", {"7.5"}},    {"JSON", {"{\"a\":[1,\"b c\"]}"}},
                           {"KEY", {"ROUND_TRIP"}}, {"KEY=VALUE", {"a=-b 'c' é"}}};
        if (field.arity == Field::Arity::Switch)
            return {{field.name()}};
        QList<QStringList> samples;
        for (const QString &value :
             field.choices.isEmpty() ? byType.value(field.typeName, {"-a 'b' é"}) : field.choices)
            samples.append(QStringList(field.name() + '=' + value));
        return samples;
    }

    /// Tries each flag that is ever written. `special` has the words for those that take no made-up value.
    template<typename Request>
    static void tryEachFlag(Fields (*table)(Request &), const QStringList &command, const Words &special = {},
                            const QStringList &defaultSwitches = {})
    {
        const Result<ReadCommand> plain = read(table, command);
        QCOMPARE(outcome(plain), "ok");
        QStringList problems;
        Request unread;
        for (const Field &field : table(unread)) {
            if (!field.write || !field.name().startsWith('-'))
                continue;
            bool hasEffect = defaultSwitches.contains(field.name());
            for (const QStringList &sample : special.contains(field.name())
                                                 ? QList<QStringList>{special[field.name()]}
                                                 : samplesOf(field)) {
                const Result<ReadCommand> first = read(table, command + sample);
                const Result<ReadCommand> again =
                    first.and_then([&](const ReadCommand &made) { return read(table, made.written); });
                if (!again || again->values != first->values || again->written != first->written)
                    problems.append(compose("%1: %2", sample.join(' '),
                                            again ? first->written.join(' ') : outcome(again)));
                hasEffect = hasEffect || !first || first->written != plain->written;
            }
            if (!hasEffect)
                problems.append(field.name() + " is lost");
        }
        QVERIFY2(problems.isEmpty(), qPrintable(problems.join('\n')));
    }

    static Fields evalFields(EvalRequest &request) { return fieldsOf(request); }

    const QString m_project = TESTS_DIR "/fixtures/python_1";

private slots:
    void initTestCase()
    {
        qputenv("ROUND_TRIP", "the secret's value");
        qunsetenv("ENVSTUDIO_PYTHON");
    }

    void everyRequestSurvivesItsCommandLine_data()
    {
        QTest::addColumn<QString>("verb");
        for (const char *verb :
             {"validate", "test", "replay", "bench", "collect", "eval", "inspect", "build", "push", "deploy"})
            QTest::newRow(verb) << verb;
    }

    void everyRequestSurvivesItsCommandLine()
    {
        QFETCH(QString, verb);
        if (verb == "validate")
            tryEachFlag<CheckRequest>(fieldsOf, {verb, m_project}, {{"--skip", {"--skip", "static.ports"}}});
        else if (verb == "test")
            tryEachFlag<TestRequest>(fieldsOf, {verb, m_project});
        else if (verb == "replay")
            tryEachFlag<ReplayRequest>(fieldsOf, {verb, TESTS_DIR "/fixtures/episode_1.jsonl", "grid_world"});
        else if (verb == "bench")
            tryEachFlag<BenchRequest>(fieldsOf, {verb, "grid_world"});
        else if (verb == "collect")
            tryEachFlag<CollectRequest>(fieldsOf, {verb, "grid_world", "-o", "/rollouts"});
        else if (verb == "eval")
            tryEachFlag<EvalRequest>(evalFields, {verb, "grid_world"});
        else if (verb == "inspect")
            tryEachFlag<EvalRequest>(evalFields, {"eval", "grid_world", "--harness", "inspect"});
        else if (verb == "build")
            tryEachFlag<ShipRequest>(buildFieldsOf, {verb, m_project});
        else if (verb == "push")
            tryEachFlag<ShipRequest>(pushFieldsOf, {verb, m_project});
        else
            tryEachFlag<DeployRequest>(fieldsOf, {verb, "maze"});
    }

    void noSecretIsWritten()
    {
        const Result<ReadCommand> made =
            read<EvalRequest>(evalFields, {"eval", "http://127.0.0.1:9", "--secret", "ROUND_TRIP", "--token",
                                           "sesame", "--header", "X-Key: hunter2"});
        QCOMPARE(made.value().written.join(' '), "eval http://127.0.0.1:9 --secret ROUND_TRIP");
    }
};

REGISTER_TEST(OperationsTest);

} // namespace es::testing

#include "operationstest.moc"
