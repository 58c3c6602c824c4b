#include "tests/support/testing.h"

#include "core/project/rewardrules.h"
#include "core/project/yamlfile.h"
#include "core/scaffold/fieldcode.h"
#include "core/scaffold/names.h"
#include "core/scaffold/scaffold.h"

#include <QTemporaryDir>

namespace es::testing {

class ProjectTest : public QObject
{
    Q_OBJECT

private slots:
    void aFieldNeverBecomesACppKeyword()
    {
        const QString code = cppStruct("Action", {{.name = "class_"}, {.name = "If"}, {.name = "INT"}});
        for (const char *name : {"classValue", "ifValue", "intValue"})
            QVERIFY2(code.contains(compose("std::int64_t %1 = 0;", name)), qPrintable(code));
    }

    void writesAProjectThatOpens()
    {
        const QTemporaryDir parent;
        const QString folder =
            NewProject{"my_game_env", "grid", parent.filePath("café %1 & co")}.create().value();
        QCOMPARE(QDir(folder).entryList(QDir::Files, QDir::Name),
                 QStringList({"AGENTS.md", "Dockerfile", "README.md", "client.py", "level.yaml",
                              "openenv.yaml", "pytest.ini"}));
        VERIFY_CONTAINS(readText(folder + "/client.py").value(), "class MyGameAction(Action)");
        const Json metadata = Project::open(folder).and_then(loadProject).value()->metadata;
        QCOMPARE(textOf(metadata["name"]), "my_game_env");
        VERIFY_CONTAINS(textOf(metadata["readme_content"]), "# My Game Env");
    }

    void anOpenEndOfTheRewardRangeIsNotZero()
    {
        const auto rulesFor = [](const QString &range) {
            std::vector<Error> mistakes;
            return RewardRules::read(YamlValue::parse("reward_range: " + range, "openenv.yaml").value(),
                                     mistakes);
        };
        QVERIFY(rulesFor("[null, 1]").allows(-1));
        QVERIFY(rulesFor("[-1, null]").allows(1));
        QVERIFY(!rulesFor("[0, 1]").allows(-1));
    }

    void followsOpenEnvsRuleForClassNames()
    {
        QCOMPARE(classPrefix("my_game_env"), "MyGame");
        QCOMPARE(classPrefix("myHTTP_env"), "Myhttp");
        QCOMPARE(classPrefix("env"), "Env");
    }

    void refusesABadNameWithASuggestion_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("suggestion");
        for (const auto &[name, suggestion] : {std::pair("class", "class_env"),
                                               {"9lives", "env_9lives"},
                                               {"café", "cafe"},
                                               {"_9x", "env_9x"},
                                               {"../Up There", "up_there"},
                                               {"a-b", "a_b"},
                                               {"", "my_env"},
                                               {"maze\n", "maze"}})
            QTest::newRow(name) << name << suggestion;
    }

    void refusesABadNameWithASuggestion()
    {
        QFETCH(QString, name);
        QFETCH(QString, suggestion);
        const QTemporaryDir parent;
        VERIFY_CONTAINS(outcome(NewProject{name, "grid", parent.filePath("in")}.create()),
                        "Try " + suggestion + '.');
        QVERIFY(QDir(parent.path()).isEmpty());
        QCOMPARE(outcome(checkProjectName(suggestion)), "ok");
    }

    void neverWritesIntoAFolderInUse()
    {
        const QTemporaryDir parent;
        QVERIFY(writeFile(parent.filePath("maze/.notes"), "mine"));
        VERIFY_CONTAINS(outcome(NewProject{"maze", "grid", parent.path()}.create()), "not empty");
        QCOMPARE(filesBelow(parent.path()), QStringList{"maze/.notes"});
    }

    void opensFilesHoweverTheyAreSaved()
    {
        const QTemporaryDir folder;
        QVERIFY(writeFile(folder.filePath("OpenEnv.YML"),
                          "\xef\xbb\xbfName: maze\r\nversion: 1.10\r\ntasks: [a]\r\n"));
        QVERIFY(writeFile(folder.filePath("Level.yml"), "map: SG"));
        const Project project = Project::open(folder.path()).value();
        QCOMPARE(project.name, "maze");
        QCOMPARE(project.version, "1.10");
        QCOMPARE(outcome(loadProject(project)), "ok");
    }

    void saysWhyAFolderDoesNotOpen()
    {
        const QTemporaryDir folder;
        const auto opened = [&](const QByteArray &manifest) {
            return outcome(writeFile(folder.filePath("openenv.yaml"), manifest).and_then([&] {
                return Project::open(folder.path());
            }));
        };
        VERIFY_CONTAINS(outcome(Project::open(folder.path())), "has no openenv.yaml");
        VERIFY_CONTAINS(opened("envstudio: {kind: rust}"), "not a kind of project");
        VERIFY_CONTAINS(opened("envstudio: {kind: grid}"), "has no level.yaml");
        VERIFY_CONTAINS(opened("name: a\nenvstudio:\n  format: 2"),
                        "openenv.yaml:3: The file has format version 2");
        VERIFY_CONTAINS(opened("name: [a\nenvstudio: {kind: cpp}"), "not valid YAML");
    }

    void aPythonProjectOpensWithAnyManifest()
    {
        const QTemporaryDir folder;
        for (const char *manifest :
             {"", "name: [a", "name: a\nname: b", "variables: [A]", "variables: {a-b: 1}"}) {
            QVERIFY(writeFile(folder.filePath("openenv.yaml"), manifest));
            const Project project = Project::open(folder.path()).value();
            QVERIFY2(project.kind == Project::Kind::Python && project.flaw, manifest);
        }
        QVERIFY(writeFile(folder.filePath("level.yaml"), "map: SG"));
        QCOMPARE(Project::open(folder.path())->kind, Project::Kind::Grid);
        QVERIFY(writeFile(folder.filePath("server/app.py"), ""));
        QCOMPARE(Project::open(folder.path())->kind, Project::Kind::Python);
    }

    void readsTargets_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char *text, const char *expected) {
            QTest::newRow(text) << text << expected;
        };
        row("echo", "echo");
        row("docker:reg:5000/a:b", "docker:reg:5000/a:b");
        row("localhost:8000", "http://localhost:8000");
        row(" WSS://Example.org/env/ws/ ", "https://example.org/env");
        row("http://[::1]:8000/web", "http://[::1]:8000");
        row(TESTS_DIR "/fixtures/format_1/level.yaml", TESTS_DIR "/fixtures/format_1");
        row("Grid-World", "\"Grid-World\" is not a built-in, a folder, a URL, docker:IMAGE, "
                          "hub:OWNER/NAME, gym:ID or reasoning-gym:NAME. Did you mean grid_world?");
        row("docker:--privileged", "An image's name must follow docker:, as in docker:openenv-my_maze.");
        row("http://me:secret@example.org", "An address cannot carry a user, a password or a query. Give a "
                                            "token, headers or parameters on their own.");
    }

    void readsTargets()
    {
        QFETCH(QString, text);
        const Result<Target> target = Target::parse(text, namesOf(builtIns()));
        QTEST(target ? target->text() : outcome(target), "expected");
    }
};

REGISTER_TEST(ProjectTest);

} // namespace es::testing

#include "projecttest.moc"
