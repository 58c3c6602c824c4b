#include "tests/support/testing.h"

#include "core/base/files.h"
#include "core/project/openappfile.h"

#include <QTemporaryDir>

namespace es::testing {

class OpenAppFileTest : public QObject
{
    Q_OBJECT

    static constexpr const char *fixture = TESTS_DIR "/fixtures/openapp_1/openapp.yaml";

    static QString summary(const Result<openapp::Settings> &settings)
    {
        if (!settings)
            return outcome(settings);
        const openapp::EpisodeSettings &episode = settings->episode;
        return compose("%1 %2%3%4 steps %5 picture %6 ", episode.taskName,
                       static_cast<int>(episode.appsConfig.theme),
                       static_cast<int>(episode.appsConfig.language),
                       static_cast<int>(episode.appsConfig.layout), episode.maxSteps, int{episode.screenshot})
               + compose("headless %1 sessions %2 at %3 and %4", int{settings->headless},
                         settings->maxSessions, settings->openappsUrl.toString(),
                         QUrl::toStringList(settings->allowedOrigins).join(' '));
    }

private slots:
    void cleanup()
    {
        for (const char *name : {"OPENAPPS_URL", "OPENAPP_HEADLESS", "OPENAPP_TASK_NAME", "OPENAPP_MAX_STEPS",
                                 "OPENAPP_SCREENSHOT", "OPENAPP_ALLOWED_ORIGINS", "OPENAPP_MAX_SESSIONS"})
            qunsetenv(name);
    }

    void readsFormat1()
    {
        const Result<openapp::Settings> settings = readOpenAppSettings(fixture);
        QCOMPARE(summary(settings), "plan_visit 111 steps 30 picture 1 headless 0 sessions 4 at "
                                    "http://localhost:5002 and https://cdn.example.com");
        QCOMPARE(settings->tasks.size(), builtInOpenAppSettings()->tasks.size() + 1);
        QVERIFY(settings->tasks.front().goal.startsWith("Note"));
        QCOMPARE(settings->tasks.back().wants.size(), 7);
    }

    void variablesOverrideTheFileAndTheBuiltIn()
    {
        const QString before = summary(readOpenAppSettings(fixture));
        qputenv("OPENAPPS_URL", " ");
        qputenv("OPENAPP_MAX_STEPS", "");
        QCOMPARE(summary(readOpenAppSettings(fixture)), before);
        QCOMPARE(summary(builtInOpenAppSettings()),
                 " 000 steps 50 picture 0 headless 1 sessions 32 at  and ");

        qputenv("OPENAPPS_URL", "HTTP://Apps.example.com:81");
        qputenv("OPENAPP_HEADLESS", "1");
        qputenv("OPENAPP_TASK_NAME", "save_place");
        qputenv("OPENAPP_MAX_STEPS", " 7 ");
        qputenv("OPENAPP_SCREENSHOT", "False");
        qputenv("OPENAPP_ALLOWED_ORIGINS", "http://a.example, https://b.example/");
        qputenv("OPENAPP_MAX_SESSIONS", "2");
        const QString expected = "save_place %1 steps 7 picture 0 headless 1 sessions 2 at "
                                 "http://apps.example.com:81 and http://a.example https://b.example";
        QCOMPARE(summary(readOpenAppSettings(fixture)), expected.arg("111"));
        QCOMPARE(summary(builtInOpenAppSettings()), expected.arg("000"));
    }

    void aManifestsVariablesComeBetweenTheFileAndTheProcess()
    {
        QCOMPARE(readOpenAppSettings(fixture, {{"OPENAPP_MAX_STEPS", "5"}})->episode.maxSteps, 5);
        qputenv("OPENAPP_MAX_STEPS", "6");
        QCOMPARE(readOpenAppSettings(fixture, {{"OPENAPP_MAX_STEPS", "5"}})->episode.maxSteps, 6);
    }

    void aProjectNeedsTrustOnlyIfItNamesAddresses()
    {
        const QTemporaryDir folder;
        for (const auto &[manifest, file, needsTrust] :
             {std::tuple("name: a", "allowed_origins: []\nopenapps_url: ''", false),
              {"name: a", "OpenApps_URL: http://localhost:1", true},
              {"name: a", "allowed_origins: [http://localhost:1]", true},
              {"variables: {OPENAPP_ALLOWED_ORIGINS: 'http://localhost:1'}", "version: 1", true},
              {"variables: {OPENAPP_MAX_STEPS: 3}", "version: 1", false}}) {
            QVERIFY(writeFile(folder.filePath("openenv.yaml"), manifest));
            QVERIFY(writeFile(folder.filePath("openapp.yaml"), file));
            const Project project = Project::open(folder.path()).value();
            QCOMPARE(project.kind, Project::Kind::OpenApp);
            QCOMPARE(project.needsTrust(), needsTrust);
        }
        QCOMPARE(Target::parse(fixture, {})->location, TESTS_DIR "/fixtures/openapp_1");
        QVERIFY(QFile::remove(folder.filePath("openenv.yaml")));
        VERIFY_CONTAINS(outcome(Target::parse(folder.filePath("openapp.yaml"), {})), "--template openapp");
    }

    void namesABadVariable()
    {
        for (const auto &[name, value, says] :
             {std::tuple("OPENAPP_MAX_STEPS", "many", "a whole number from 1 to 1000000, not \"many\""),
              {"OPENAPP_HEADLESS", "maybe", "true or false"},
              {"OPENAPP_TASK_NAME", "add_tood", "Did you mean \"add_todo\"?"},
              {"OPENAPPS_URL", "localhost:5001", "not an http or https origin"}}) {
            cleanup();
            qputenv(name, value);
            QCOMPARE(builtInOpenAppSettings().error().place, name);
            VERIFY_CONTAINS(outcome(builtInOpenAppSettings()), says);
        }
    }

    void namesTheLineOfAMistake_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<int>("line");
        QTest::addColumn<QString>("says");
        const auto setting = [](const char *text, const char *says) {
            QTest::newRow(qPrintable(QString(text).simplified()))
                << "screenshot: false\n" + QString(text) << 2 << says;
        };
        setting("version: 2\nnew_key: 1", "reads only up to 1");
        setting("max_step: 3", "Did you mean \"max_steps\"?");
        setting("browser: /bin/sh", "\"browser\" is not a known key");
        setting("max_steps: 0", "from 1 to");
        setting("max_sessions: 4097", "from 1 to 4096");
        setting("task_name: nothing_like_it", "It can be add_todo, complete_todo");
        setting("apps_config: {theme: drak}", "Did you mean \"dark\"?");
        setting("apps_config: dark", "a map with the keys theme");
        setting("openapps_url: file:///tmp", "not an http or https origin");
        setting("openapps_url: http://localhost:5001/todo", "Write only http://localhost:5001.");
        setting("openapps_url: http://me:word@localhost", "cannot hold a user name");
        setting("allowed_origins: ['*']", "not an http or https origin");
        setting("tasks: [a]", "a map from names to tasks");
        setting("tasks: {two words: {}}", "cannot be a task's name");
        setting("tasks: {a: {want: {open: /todo}}}", "needs a text for \"goal\"");
        setting("tasks: {a: {goal: Go}}", "wants nothing");

        const auto part = [](const char *pick, const char *want, int line, const char *says) {
            QTest::newRow(says) << compose("tasks:\n  a:\n    goal: Go\n    pick: {%1}\n    want: [%2]", pick,
                                           want)
                                << line << says;
        };
        part("x: {from: todo}", "", 4, "Did you mean \"todos\"?");
        part("x: {from: todos, where: {date: past}}", "", 4, "\"date\" is not a known key");
        part("x: {from: todos, where: {done: perhaps}}", "", 4, "done should be true or false");
        part("x: []", "", 4, "nothing to pick from");
        part("x: ['{y}'], y: [a]", "", 4, "{y} is not picked before");
        part("x: {days_from_today: [3, 1]}", "", 4, "the first and the last");
        part("x: {days_from_today: 1.5}", "", 4, "A day should be a whole number");
        part("x: {from: events}", "{send: '{x.dat}', to: Ann}", 5, "Did you mean \"x.date\"?");
        part("", "{send: 'a { b', to: Ann}", 5, "has no partner");
        part("", "{send: Hello}", 5, "needs a text for \"to\"");
        part("", "{ad: todo}", 5, "Did you mean \"add\"?");
        part("", "{add: event, with: {title: A}}", 5, "A new event needs a date");
        part("x: [a]", "{remove: x}", 5, "is not a pick from todos");
        part("x: {from: todos}", "{change: x}", 5, "the fields that change");
        part("x: {from: saved_places}", "{change: x, with: {name: B}}", 5, "but not changed");
        part("x: {from: todos}", "{remove: x}, {remove: {x}}", 5, "changed or removed twice");
        part("", "{open: /todo}, {open: /maps}", 5, "only one page");
        part("", "{open: todo}", 5, "Write it like /calendar");
    }

    void namesTheLineOfAMistake()
    {
        QFETCH(QString, text);
        QFETCH(int, line);
        QFETCH(QString, says);
        const QString said = outcome(parseOpenAppSettings(text, "openapp.yaml"));
        QVERIFY2(said.contains(compose("openapp.yaml:%1: ", line)) && said.contains(says), qPrintable(said));
    }
};

REGISTER_TEST(OpenAppFileTest);

} // namespace es::testing

#include "openappfiletest.moc"
