#include "tests/support/testing.h"

#include "core/operations/bench.h"
#include "core/operations/check.h"
#include "core/operations/collect.h"
#include "core/operations/deploy.h"
#include "core/operations/evaluate.h"
#include "core/operations/flags.h"
#include "core/operations/regrade.h"
#include "core/operations/replay.h"
#include "core/operations/ship.h"
#include "core/operations/tasks.h"
#include "core/operations/test.h"
#include "core/operations/trainer.h"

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
    static QList<QStringList> samplesOf(const Field &field, QStringList values)
    {
        const Words byType{{"INT", {"33"}},         {"NUMBER", {"0.5"}},
                           {"SECONDS", {"7.5"}},    {"JSON", {"{\"a\":[1,\"b c\"]}"}},
                           {"KEY", {"ROUND_TRIP"}}, {"KEY=VALUE", {"a=-b 'c' é"}}};
        if (field.arity == Field::Arity::Switch)
            return {{field.name()}};
        if (values.isEmpty())
            values = field.choices.isEmpty() ? byType.value(field.typeName, {"-a 'b' é"}) : field.choices;
        QList<QStringList> samples;
        for (const QString &value : std::as_const(values))
            samples.append({field.name(), value});
        return samples;
    }

    /// Tries each flag that is ever written, on whichever of `commands` take it. `special` has the values for
    /// flags that take no made-up one.
    template<typename Request>
    static void tryEachFlag(Fields (*table)(Request &), const QList<QStringList> &commands,
                            const Words &special = {}, const QStringList &defaultSwitches = {})
    {
        QStringList problems;
        Request unread;
        for (const Field &field : table(unread)) {
            if (!field.write || !field.name().startsWith('-'))
                continue;
            bool hasEffect = defaultSwitches.contains(field.name());
            for (const QStringList &command : commands) {
                const QStringList plain = read(table, command).value().written;
                // A required flag is in the command already.
                hasEffect = hasEffect || (field.isRequired && plain.contains(field.name()));
                for (const QStringList &sample : samplesOf(field, special.value(field.name()))) {
                    const Result<ReadCommand> first = read(table, command + sample);
                    if (!first)
                        continue;
                    hasEffect = hasEffect || first->written != plain;
                    const Result<ReadCommand> again = read(table, first->written);
                    if (!again || again->values != first->values || again->written != first->written)
                        problems.append(
                            compose("%1 reads back otherwise: %2", first->written.join(' '), outcome(again)));
                }
            }
            if (!hasEffect)
                problems.append(field.name() + " is never written");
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

    void everyRequestSurvivesItsCommandLine()
    {
        tryEachFlag<CheckRequest>(fieldsOf, {{"validate", m_project}}, {{"--skip", {"static.ports"}}});
        tryEachFlag<CheckRequest>(
            [](CheckRequest &request) {
                request.isAudit = true;
                return fieldsOf(request);
            },
            {{"audit", m_project}}, {{"--skip", {"reward.echo"}}});
        tryEachFlag<TestRequest>(fieldsOf, {{"test", m_project}});
        tryEachFlag<ReplayRequest>(fieldsOf,
                                   {{"replay", TESTS_DIR "/fixtures/episode_1.jsonl", "grid_world"}});
        tryEachFlag<TasksRequest>(fieldsOf, {{"tasks", m_project}});
        tryEachFlag<TrainerRequest>(fieldsOf, {{"trainer", m_project, "-o", "/training"}});
        tryEachFlag<RegradeRequest>(fieldsOf, {{"regrade", "latest"}});
        tryEachFlag<BenchRequest>(fieldsOf, {{"bench", "grid_world"}}, {{"--sessions", {"2,5"}}});
        tryEachFlag<CollectRequest>(
            fieldsOf,
            {{"collect", "grid_world", "-o", "/rollouts"},
             {"collect", "grid_world", "-o", "/rollouts", "--push-to-hub", "me/runs"}},
            {}, {"--resume"});

        tryEachFlag<EvalRequest>(evalFields,
                                 {{"eval", "grid_world"}, {"eval", "grid_world", "--harness", "inspect"}});
        tryEachFlag<ShipRequest>(buildFieldsOf, {{"build", m_project}});
        tryEachFlag<ShipRequest>(pushFieldsOf, {{"push", m_project}}, {{"--secret", {"ROUND_TRIP"}}});
        tryEachFlag<DeployRequest>(fieldsOf, {{"deploy", "maze"}, {"deploy", "maze", "--to", "kubernetes"}});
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
