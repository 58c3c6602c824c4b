#include "tests/support/desktop.h"
#include "tests/support/standin.h"

#include <QClipboard>

namespace es::testing {

/// The window against the Hub's stand-in, on a machine without Docker.
class HubTest : public QObject
{
    Q_OBJECT

    std::optional<QTemporaryDir> m_folder;
    std::optional<StandIn> m_hub;
    const QByteArray m_path = qgetenv("PATH");

    void signIn(Desktop &desktop) const
    {
        Desktop::activate(desktop.get("Hub token")->window());
        desktop.fill("Hub token", m_hub->token());
        Desktop::press(Qt::Key_Return);
        WAIT_UNTIL(!desktop.find("Hub token"));
        Desktop::activate(&desktop.window);
    }

    static void addEntry(const Desktop &desktop, const QString &noun, const QString &name,
                         const QString &value)
    {
        desktop.click("Add a " + noun);
        Desktop::type(name);
        desktop.fill("Value of the new " + noun, value);
    }

    static void chooseLeftOut(const Desktop &desktop, const QString &path)
    {
        WAIT_UNTIL(desktop.column("Files left out", 1).contains(path));
        desktop.clickRow("Files left out",
                         static_cast<int>(desktop.column("Files left out", 1).indexOf(path)));
    }

private slots:
    void init()
    {
        m_folder.emplace();
        m_hub.emplace();
        m_hub->ask("setattr(hub, 'page_size', 100)");
        qputenv("PATH", m_folder->path().toUtf8());
    }

    void cleanup()
    {
        qputenv("PATH", m_path);
        qunsetenv("HF_TOKEN");
        QCOMPARE(m_hub->ask("hub.violations"), "[]");
        m_hub.reset();
    }

    void theFirstTimeShowsThePlanAndTheNextIsOneClick()
    {
        Desktop desktop(m_folder->path());
        desktop.createProject("maze", m_folder->path());
        const QString project = m_folder->filePath("maze");
        QVERIFY(writeFile(project + "/prod.env", "KEY=1"));
        WAIT_UNTIL(desktop.isReady());
        desktop.ship();
        VERIFY_CONTAINS(desktop.read("Ship outcome"), "Look over the plan");
        WAIT_UNTIL(desktop.column("Files left out", 2).value(0) == "looks like a secret");
        QCOMPARE(m_hub->ask("len(hub.requests)"), "0");

        desktop.click("Sign in…");
        signIn(desktop);
        desktop.pick("Owner", {"test-org"});
        addEntry(desktop, "variable", "LEVEL", "it's hard");
        addEntry(desktop, "secret", "JUDGE_KEY", "hunter2-hunter2");
        desktop.click("Copy as command");
        QCOMPARE(QGuiApplication::clipboard()->text(),
                 compose("envctl push %1 --repo-id test-org/maze -e 'LEVEL=it'\\''s hard' --secret JUDGE_KEY",
                         project));
        WAIT_UNTIL(desktop.read("Plan").startsWith(
            "The Space test-org/maze will be created, and will be private.\nVariable LEVEL"));
        desktop.click("Ship to the Space");
        WAIT_UNTIL(desktop.read("Ship outcome").startsWith("test-org/maze is live\n" + m_hub->url()));
        QCOMPARE(desktop.read("Stages").count("skipped: no Docker"), 2);
        QCOMPARE(desktop.tabs("Reach it by"), QStringList({"URL", "Hub id", "Image"}));
        QCOMPARE(m_hub->ask("[(s.private, s.secrets, 'prod.env' in s.files) for s in hub.spaces.values()]"),
                 R"([[true,{"JUDGE_KEY":"hunter2-hunter2"},false]])");

        QVERIFY(QFile::remove(project + "/client.py"));
        desktop.click("Play mode");
        desktop.ship();
        WAIT_UNTIL(desktop.read("Stages").contains("0 files sent, 1 removed")
                   && !desktop.studio.ship.isBusy());
        QCOMPARE(m_hub->ask("sum('whoami' in request.path for request in hub.requests)"), "1");

        desktop.click("Play it");
        WAIT_UNTIL(desktop.isReady() && desktop.studio.openTarget.target()->text() == "hub:test-org/maze");
        Desktop::press(Qt::Key_Down);
        WAIT_FOR_EQUAL(desktop.read("Step"), "1");
        const QString stored = readText(m_folder->filePath("settings.ini")).value();
        QVERIFY(stored.contains("JUDGE_KEY") && !stored.contains("hunter2")
                && !stored.contains(m_hub->token()));
    }

    void oneClickNeitherExposesNorOverwritesASpace()
    {
        m_hub->ask("hub.add_space('tester/maze', {'level.yaml': 'theirs'}, private=True) and 1");
        const QString state = "[(s.private, len(s.commits)) for s in hub.spaces.values()]";
        Desktop desktop(m_folder->path());
        desktop.createProject("maze", m_folder->path());
        desktop.click("Ship mode");
        desktop.choose("Visibility", "Public");
        desktop.ship();
        signIn(desktop);
        WAIT_FOR_EQUAL(desktop.read("Ship outcome").section('\n', 0, 0),
                       "The Space tester/maze was not shipped from this project, and would have 1 file "
                       "(level.yaml) replaced. tester/maze is private, and would become public.");
        desktop.click("Cancel");
        WAIT_FOR_EQUAL(desktop.read("Ship outcome"), "Cancelled.\nNothing was changed on the Hub.");
        QCOMPARE(m_hub->ask(state), "[[true,2]]");

        desktop.ship();
        desktop.click("Continue");
        WAIT_UNTIL(desktop.read("Ship outcome").startsWith("tester/maze is live"));
        QCOMPARE(m_hub->ask(state), "[[false,3]]");
        WAIT_FOR_EQUAL(desktop.read("Plan"), "The Space tester/maze exists and is public.");

        m_hub->ask("setattr(hub.spaces['tester/maze'], 'private', True)");
        desktop.ship();
        WAIT_UNTIL(
            desktop.read("Ship outcome").startsWith("tester/maze is private, and would become public.\n"));
    }

    void aSpaceThatAFailedShipmentCreatedIsNotAskedAbout()
    {
        m_hub->ask("setattr(hub, 'interceptor', lambda request: '/commit/' in request.path and Status(403))");
        Desktop desktop(m_folder->path());
        desktop.createProject("maze", m_folder->path());
        desktop.click("Ship mode");
        desktop.ship();
        signIn(desktop);
        WAIT_UNTIL(desktop.read("Ship outcome").contains("created it as private"));
        m_hub->ask("setattr(hub, 'interceptor', None)");
        desktop.ship();
        WAIT_UNTIL(desktop.read("Ship outcome").startsWith("tester/maze is live"));
    }

    void aSecretThatWasForgottenHereStaysInTheSpace()
    {
        qputenv("HF_TOKEN", m_hub->token().toUtf8());
        Desktop desktop(m_folder->path());
        desktop.createProject("maze", m_folder->path());
        desktop.click("Ship mode");
        addEntry(desktop, "secret", "KEY", "");
        desktop.ship();
        WAIT_UNTIL(desktop.read("Ship outcome").contains("KEY has no value"));
        m_hub->ask("hub.add_space('tester/maze', secrets={'KEY': 'old'}) and 1");
        desktop.ship();
        WAIT_UNTIL(desktop.read("Ship outcome").startsWith("tester/maze is live"));
        QCOMPARE(m_hub->ask("hub.spaces['tester/maze'].secrets['KEY']"), "\"old\"");
    }

    void whatWasJustTypedIsKeptWhenAnotherTargetOpens()
    {
        Desktop desktop(m_folder->path());
        desktop.createProject("maze", m_folder->path());
        const QString project = desktop.studio.openTarget.project()->folder;
        desktop.click("Ship mode");
        addEntry(desktop, "variable", "LEVEL", "hard");
        desktop.studio.opener.open("echo");
        QCOMPARE(ShipChoices::load(desktop.settings, project).variables.value("LEVEL"), "hard");
    }

    void aBuildThatWillFailIsAWarningInThePlan()
    {
        Desktop desktop(m_folder->path());
        desktop.createProject("maze", m_folder->path());
        QVERIFY(writeFile(m_folder->filePath("maze/Dockerfile"), "FROM base\nCOPY gone.txt /\nCMD serve\n"));
        desktop.click("Ship mode");
        WAIT_FOR_EQUAL(
            desktop.read("Plan warnings"),
            "The Dockerfile copies gone.txt, which is not in the project, so the build will fail.");
    }

    void aRuleIsOverriddenForOneFile()
    {
        qputenv("HF_TOKEN", m_hub->token().toUtf8());
        Desktop desktop(m_folder->path());
        desktop.createProject("maze", m_folder->path());
        QVERIFY(writeFile(m_folder->filePath("maze/judge.py"), "\nKEY = " + m_hub->token().toUtf8()));
        desktop.click("Ship mode");
        desktop.click("Ship to the Space");
        WAIT_UNTIL(desktop.read("Ship outcome").contains("judge.py:2"));
        QCOMPARE(m_hub->ask("len(hub.spaces)"), "0");

        chooseLeftOut(desktop, "judge.py:2");
        desktop.click("Allow its token");
        QVERIFY(!desktop.get<QPushButton>("Ship it anyway")->isDefault());
        desktop.click("Ship it anyway");
        Desktop::activate(&desktop.window);
        WAIT_UNTIL(desktop.column("Files left out", 2).contains("token allowed by you"));
        chooseLeftOut(desktop, ".gitignore");
        desktop.click("Include it");
        WAIT_UNTIL(desktop.column("Files to send", 1).contains(".gitignore"));
        VERIFY_CONTAINS(desktop.studio.ship.command().line(), "--include .gitignore --allow-token judge.py");
        chooseLeftOut(desktop, "judge.py");
        desktop.click("Follow the rule again");
        WAIT_UNTIL(desktop.read("Plan problem").contains("holds a token"));
    }

    void aSignInOutlastsTheProgramOnlyInAKeychain()
    {
        const bool hasKeychain = qEnvironmentVariableIsSet("TEST_KEYCHAIN");
        {
            Desktop desktop(m_folder->path());
            desktop.runCommand("sign in");
            Desktop::activate(desktop.get("Hub token")->window());
            Desktop::type("wrong");
            Desktop::press(Qt::Key_Return);
            WAIT_UNTIL(desktop.read("Sign-in problem").contains("is wrong or has expired"));
            signIn(desktop);
            const HubAccount &account = desktop.studio.user.account;
            WAIT_UNTIL(account.problem() || !HubAccount(desktop.settings).isLoaded());
            QCOMPARE(account.problem().has_value(), !hasKeychain);
        }
        Desktop desktop(m_folder->path());
        desktop.studio.user.account.identify();
        WAIT_UNTIL(desktop.studio.user.account.isLoaded());
        QCOMPARE(desktop.studio.user.account.access().token, hasKeychain ? m_hub->token() : QString());
    }

    void homeFindsPlaysCopiesAndLooksAfterSpaces()
    {
        qputenv("HF_TOKEN", m_hub->token().toUtf8());
        m_hub->ask("[hub.add_space(name, {'openenv.yaml': 'name: m', 'level.yaml': 'map: S.G', 'Dockerfile': "
                   "'FROM a'}, "
                   "stage='SLEEPING') for name in ('stranger/maze', 'stranger/other')]");
        Desktop desktop(m_folder->path());
        QCOMPARE(m_hub->ask("len(hub.requests)"), "0");
        desktop.fill("Search Spaces", "maze");
        Desktop::press(Qt::Key_Return);
        WAIT_FOR_EQUAL(desktop.column("Spaces"), QStringList{"stranger/maze"});
        desktop.clickRow("Spaces", 0);
        desktop.click("Play");
        WAIT_UNTIL(desktop.isReady() && desktop.studio.openTarget.title() == "maze");

        desktop.click("Home mode");
        WAIT_UNTIL(desktop.studio.user.account.user());
        desktop.click("Fork…");
        desktop.answer("Name of the copy", "mine");
        WAIT_FOR_EQUAL(desktop.column("Spaces").value(0), "tester/mine");
        QCOMPARE(m_hub->ask("hub.spaces['tester/mine'].private"), "true");
        desktop.clickRow("Spaces", 0);
        desktop.pick("More", {"Show the Space's build log"});
        WAIT_UNTIL(desktop.read("Space log").contains("Serving the files"));
        desktop.click("Back to the list");
        desktop.pick("More", {"Pause the Space"});
        WAIT_FOR_EQUAL(desktop.column("Spaces", 2).value(0), "paused, private");
        desktop.pick("More", {"Restart the Space"});
        WAIT_UNTIL(desktop.read("Space report").startsWith("tester/mine: building"));

        desktop.click("Download…");
        desktop.chooseFile(m_folder->path());
        WAIT_UNTIL(desktop.studio.openTarget.project()
                   && desktop.studio.openTarget.project()->folder == m_folder->filePath("mine"));
    }
};

REGISTER_TEST(HubTest);

} // namespace es::testing

#include "hubtest.moc"
