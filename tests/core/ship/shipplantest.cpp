#include "tests/support/testing.h"

#include "core/project/dockerfile.h"
#include "core/scaffold/scaffold.h"
#include "core/ship/imagename.h"
#include "core/ship/shipplan.h"

#include <QTemporaryDir>

namespace es::testing {

class ShipPlanTest : public QObject
{
    Q_OBJECT

    std::optional<QTemporaryDir> m_parent;
    QString m_project;

private slots:
    void init()
    {
        m_parent.emplace();
        m_project = NewProject{"Lava_Maze_env", "grid", m_parent->path()}.create().value();
    }

    void setsTheBaseOfEveryStage()
    {
        const QString dockerfile =
            "# FROM note\nfrom --platform=x a as One\nRUN echo \\\n  FROM b\nRUN <<EOF\nFROM c\nEOF\n"
            "FROM one\nFROM scratch\nFROM \\\n  # why\n  d AS last\n";
        const QString middle = "\nRUN echo \\\n  FROM b\nRUN <<EOF\nFROM c\nEOF\nFROM one\nFROM scratch\n";
        QCOMPARE(withBaseImages(dockerfile, "", ""), dockerfile);
        QCOMPARE(withBaseImages(dockerfile, "B", ""),
                 "# FROM note\nfrom --platform=x B as One" + middle + "FROM B AS last\n");
        QCOMPARE(withBaseImages(dockerfile, "B", "F"),
                 "# FROM note\nfrom --platform=x F as One" + middle + "FROM B AS last\n");
        QCOMPARE(withBaseImages("FROM a\nFROM b", "", "F"), "FROM F\nFROM b");
    }

    void namesImages()
    {
        QCOMPARE(defaultImageName(m_project), "openenv-lava_maze");
        QCOMPARE(defaultImageName("/a/Mon Café (2)"), "openenv-mon-cafe-2");
        QCOMPARE(remoteImageName("https://Registry.Example.com/My-Org/", "My Maze", "").value(),
                 "registry.example.com/my-org/my-maze:latest");
        QCOMPARE(remoteImageName("127.0.0.1:5000", "a", "v1.0").value(), "127.0.0.1:5000/a:v1.0");
        VERIFY_CONTAINS(outcome(remoteImageName("--help", "a", "")), "not a name that Docker accepts");
        VERIFY_CONTAINS(outcome(remoteImageName("localhost:5000/maze:1", "a", "")), "names a tag");
        VERIFY_CONTAINS(outcome(remoteImageName("r", "a", "a b")), "not a name that Docker accepts");
        QVERIFY(!outcome(remoteImageName("me:secret@r.io", "a", "")).contains("secret"));
        VERIFY_CONTAINS(outcome(ShipPlan::make({.folder = m_project, .baseImage = "a\nRUN b"})),
                        "The base image");
    }

    void stagesACopyAndSaysWhatItLeftOut()
    {
        for (const char *file : {".env", ".git/config", "env/pyvenv.cfg", "data/a.txt", "../outside"})
            QVERIFY(writeFile(m_project + '/' + file, "x"));
        QVERIFY(QFile::link("../outside", m_project + "/link"));
        QVERIFY(QFile::rename(m_project + "/level.yaml", m_project + "/Level.YML"));
        QVERIFY(QFile::remove(m_project + "/README.md"));
        const QStringList before = filesBelow(m_project);

        const ShipPlan plan = ShipPlan::make({.folder = m_project, .baseImage = "base"}).value();
        QStringList leftOut;
        for (const LeftOut &file : plan.leftOut)
            leftOut.append(file.path + ": " + file.reason);
        QCOMPARE(leftOut, QStringList({".env: looks like a secret", ".git/: hidden", ".github/: hidden",
                                       ".gitignore: hidden", "env/: virtual environment",
                                       "link: link leaves the project"}));

        const QString staged = m_parent->filePath("staged");
        QCOMPARE(outcome(plan.stage(staged)), "ok");
        QStringList files = filesBelow(staged);
        QVERIFY(files.contains("envhost-src/app/host/main.cpp"));
        files.removeIf([](const QString &file) { return file.startsWith("envhost-src/"); });
        QCOMPARE(files,
                 QStringList({".dockerignore", "AGENTS.md", "Dockerfile", "README.md", "client.py",
                              "data/a.txt", "level.yaml", "openenv.yaml", "pytest.ini", "tests/conftest.py",
                              "tests/episodes/a win.jsonl", "tests/server_command.py",
                              "tests/test_episodes.py", "tests/test_game.py"}));
        QCOMPARE(readText(staged + "/Dockerfile")->count("FROM base"), 2);
        QCOMPARE(readText(m_project + "/Dockerfile")->count("FROM debian:bookworm-slim"), 2);
        QCOMPARE(filesBelow(m_project), before);
        VERIFY_CONTAINS(outcome(plan.stage(staged)), "not empty");
    }

    void keepsSecretBuildArgumentsOffTheCommandLine()
    {
        const ShipPlan plan =
            ShipPlan::make({.folder = m_project, .buildArguments = {"MODE=a=b", "HF_TOKEN=s3=cret"}}).value();
        const Command command = plan.buildCommand("/staged");
        VERIFY_CONTAINS(command.line(), "--build-arg MODE=a=b --build-arg HF_TOKEN /staged");
        QCOMPARE(command.variables.value("HF_TOKEN"), "s3=cret");
        QCOMPARE(plan.secrets(), Variables({{"HF_TOKEN", "s3=cret"}}));
    }

    void refusesABrokenProjectBeforeAnyBuild()
    {
        QVERIFY(QFile::remove(m_project + "/Dockerfile"));
        VERIFY_CONTAINS(outcome(ShipPlan::make({.folder = m_project})), "has no Dockerfile");
        QVERIFY(writeFile(m_project + "/Dockerfile", "# FROM a"));
        VERIFY_CONTAINS(outcome(ShipPlan::make({.folder = m_project})), "has no FROM line");
        QVERIFY(writeFile(m_project + "/level.yaml", "map: S?"));
        VERIFY_CONTAINS(outcome(ShipPlan::make({.folder = m_project})),
                        "level.yaml:1: The map has the unknown symbol");
    }
};

REGISTER_TEST(ShipPlanTest);

} // namespace es::testing

#include "shipplantest.moc"
