#include "tests/support/sessions.h"

#include "core/scaffold/scaffold.h"
#include "core/schema/sampler.h"

#include <QTemporaryDir>

namespace es::testing {

/// What every environment must do, checked by random play. A new built-in is covered without a change here.
class ContractTest : public QObject
{
    Q_OBJECT

    static QString misfit(const Environment &environment, const char *schema, const Json &value)
    {
        return describeViolations(
            validate(SchemaDocument::compile(environment.schemas[schema]).value().root(), value));
    }

    static Json randomAction(const Environment &environment, envstudio::Random &random)
    {
        if (environment.tools.empty())
            return sample(environment.action.root(), random).value();
        const Environment::Tool &tool = random.pick(environment.tools);
        return {{"tool_name", tool.name}, {"arguments", sample(tool.arguments.root(), random).value()}};
    }

    /// A browser's step takes a thousand times as long as the others'.
    static int rounds()
    {
        QFETCH_GLOBAL(QString, name);
        return name == "openapp" ? 1 : 10;
    }

    /// The actions depend only on `actionSeed`. `bystander` plays too, and must make no difference.
    static QStringList transcript(Player &player, const Environment &environment, int seed, int actionSeed,
                                  Player *bystander = nullptr)
    {
        envstudio::Random random(actionSeed);
        QStringList lines{jsonText(player.reset({{"seed", seed}, {"episode_id", "e"}}))};
        for (bool done = false; !done && lines.size() <= 30;) {
            const Json action = randomAction(environment, random);
            if (bystander)
                bystander->step(action);
            const Json result = player.step(action);
            done = result["done"] == true;
            lines.append(jsonText(action) + " -> " + jsonText(result));
        }
        return lines << jsonText(player.state());
    }

    /// What a seed gives the browser's apps. Its pages are left out, since their text depends on its version.
    static QStringList posedTasks(Player &player, const Environment &environment)
    {
        QStringList lines{jsonText(player.reset({{"seed", 7}})["observation"]["app_state"])};
        for (const Json &task : environment.schemas["reset"]["properties"]["task_name"]["anyOf"][0]["enum"])
            lines.append(
                jsonText(player.reset({{"seed", 7}, {"task_name", task}})["observation"]["task_info"]));
        return lines;
    }

    SharedEnvironment current() const
    {
        QFETCH_GLOBAL(QString, target);
        return loadNative(Target::parse(target, namesOf(builtIns())).value(), builtIns()).value();
    }

    QTemporaryDir m_folder;

private slots:
    void initTestCase_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("target");
        for (const QString &name : namesOf(builtIns()))
            QTest::newRow(qPrintable(name)) << name << name;
        QTest::newRow("template") << "template"
                                  << NewProject{"maze", "grid", m_folder.path()}.create().value();
        QTest::newRow("format_1") << "format_1" << TESTS_DIR "/fixtures/format_1";
    }

    void repliesFitTheirSchemas()
    {
        const SharedEnvironment environment = current();
        QVERIFY(!environment->name().empty() && !textOf(environment->metadata["description"]).isEmpty());
        Player player(environment);
        for (int seed = 0; seed < rounds(); ++seed) {
            envstudio::Random random(1000 + seed);
            Json result = player.reset({{"seed", seed}});
            QCOMPARE(misfit(*environment, "reset_observation", result["observation"]), "");
            QVERIFY(result["done"] == false);
            for (int steps = 0; steps < 60; ++steps) {
                const Json state = player.state();
                QCOMPARE(misfit(*environment, "state", state), "");
                QCOMPARE(state["step_count"].get<int>(), steps);
                if (result["done"] == true)
                    break;
                result = player.step(randomAction(*environment, random));
                QVERIFY2(result.contains("observation"), qPrintable(jsonText(result)));
                QCOMPARE(misfit(*environment, "observation", result["observation"]), "");
            }
        }
    }

    void aSeedFixesTheEpisodeWhateverElseHappens()
    {
        const SharedEnvironment environment = current();
        Player used(environment);
        Player bystander(environment);
        for (int seed = 0; seed < rounds(); ++seed) {
            Player fresh(environment);
            transcript(used, *environment, seed + 50, seed + 500);
            QCOMPARE(transcript(used, *environment, seed, seed + 100, &bystander),
                     transcript(fresh, *environment, seed, seed + 100));
        }
    }

    void anotherSeedDiffersWhereThereIsChance()
    {
        QFETCH_GLOBAL(QString, name);
        const SharedEnvironment environment = current();
        Player player(environment);
        const bool hasRandomness = QStringList{"number_guessing", "openapp", "format_1"}.contains(name);
        QCOMPARE(transcript(player, *environment, 1, 100) != transcript(player, *environment, 2, 100),
                 hasRandomness);
    }

    void aBadActionChangesNothing()
    {
        Player player(current());
        player.reset();
        const QString before = jsonText(player.state());
        QCOMPARE(textOf(player.step({{"no_such_field", 1}})["code"]), "VALIDATION_ERROR");
        QCOMPARE(jsonText(player.state()), before);
    }

    // Users keep episodes, so what a seed gives must not change. UPDATE_GOLDEN=1 writes a missing file.
    void playsItsGoldenEpisode()
    {
        QFETCH_GLOBAL(QString, name);
        const SharedEnvironment environment = current();
        Player player(environment);
        const QStringList played =
            name == "openapp" ? posedTasks(player, *environment) : transcript(player, *environment, 7, 107);
        const QString path = compose(TESTS_DIR "/envs/golden/%1.txt", name);
        if (qEnvironmentVariableIsSet("UPDATE_GOLDEN") && !QFile::exists(path))
            QVERIFY(writeFile(path, played.join('\n').toUtf8() + '\n'));
        QCOMPARE(played, readText(path).value_or(QString()).trimmed().split('\n'));
    }
};

REGISTER_TEST(ContractTest);

} // namespace es::testing

#include "contracttest.moc"
