#include "tests/support/testing.h"

#include "core/project/repoid.h"
#include "core/ship/hostedimage.h"
#include "core/ship/shipplan.h"

#include <QTemporaryDir>

namespace es::testing {

/// What a project's Dockerfile and README become in a Space, and what is taken for a secret.
class StagingTest : public QObject
{
    Q_OBJECT

    std::optional<QTemporaryDir> m_folder;

    Result<ShipPlan> planFor(const QMap<QString, QByteArray> &files, std::optional<bool> hasInterface = {})
    {
        m_folder.emplace();
        QMap<QString, QByteArray> all{
            {"openenv.yaml", "name: game\nport: 8123\n"},
            {"Dockerfile", "FROM a\n"},
            {"server/app.py", "from openenv.core.env_server import (\n  create_app,\n)\n"}};
        all.insert(files);
        for (const auto &[path, content] : all.asKeyValueRange()) {
            if (const Result<> written = writeFile(m_folder->filePath(path), content); !written)
                return Failure(written.error());
        }
        return ShipPlan::make(
            {.folder = m_folder->path(), .destination = Destination::Space, .hasInterface = hasInterface});
    }

    static QString leaksIn(const QByteArray &content)
    {
        const QTemporaryDir folder;
        QFile file(folder.filePath("file"));
        if (!file.open(QIODevice::WriteOnly) || file.write(content) != content.size() || !file.flush())
            return "unwritten";
        QStringList found;
        const std::vector<Leak> leaks = findLeaks(OutgoingFile::copied("file", file.fileName()), {}).value();
        for (const Leak &leak : leaks)
            found.append(compose("%1: %2", leak.line, leak.kind));
        return found.join(", ");
    }

private slots:
    void hereDocumentsAreReadAsBuildKitReadsThem()
    {
        for (const char *opening : {"<<EOF", "<< EOF", "<<- 'EOF'", "3<< \"EOF\" \\\n && true"}) {
            const QString text = compose("FROM a\nRUN python %1\nfrom b import c\nEOF\nEXPOSE 1\n", opening);
            QCOMPARE(ImageFacts::read(text).strayLine, 0);
            QCOMPARE(withBaseImages(text, "new", {}), QString(text).replace("FROM a", "FROM new"));
        }
        for (const char *shift : {"RUN python -c 'print(1 << n)'", "RUN echo $(( 1 << n ))", "ENV A=b << c"})
            QCOMPARE(ImageFacts::read(compose("FROM a\n%1\nEXPOSE 1\n", shift)).exposedPorts, QList{1});
    }

    void envhostTakesThePlaceOfAPlainUvicorn()
    {
        const HostedImage hosted{.builder = {}, .port = 7860, .workers = "auto"};
        const QString standard =
            hosted
                .applyTo("FROM a AS b\nFROM c\nCOPY --from=0 /x /x\n"
                         R"(CMD ["sh", "-c", "cd /app/env && uvicorn server.app:app --port 7860"])")
                .value();
        QVERIFY(standard.startsWith("FROM a AS b\nFROM c AS app-without-envhost\nCOPY --from=0 /x /x\n"));
        QVERIFY(standard.contains("\nWORKDIR /app/env\n"));
        const ImageFacts image = ImageFacts::read(standard);
        QCOMPARE(image.command, "/opt/envhost/bin/envhost --launcher /opt/envhost/launcher --app "
                                "server.app:app --host 0.0.0.0 --port 7860");
        QCOMPARE(image.variables.value("ENVSTUDIO_WORKERS"), "auto");
        VERIFY_CONTAINS(
            hosted.applyTo("FROM a as last\nCMD python -m uvicorn --host 0.0.0.0 app:api").value(),
            "\nFROM last\n");
        for (const char *command : {"python app.py", "redis-server & uvicorn a:b",
                                    "uvicorn a:b --app-dir src", "uvicorn a:b; rm x"})
            VERIFY_CONTAINS(outcome(hosted.applyTo(compose("FROM a\nCMD %1\n", command))),
                            "a plain call of uvicorn");
    }

    void theDockerfilesOwnIgnoreFileGoesBeforeTheRoots()
    {
        const ShipPlan plan = planFor({{"Dockerfile.dockerignore", "answers.txt\n"},
                                       {".dockerignore", "data.txt\n"},
                                       {"answers.txt", "1"},
                                       {"data.txt", "1"}})
                                  .value();
        QStringList paths;
        std::ranges::transform(plan.files, std::back_inserter(paths), &OutgoingFile::path);
        QCOMPARE(paths.join(' '), ".dockerignore Dockerfile README.md data.txt openenv.yaml server/app.py");
        QCOMPARE(plan.contentOf(".dockerignore"), "answers.txt\n");
    }

    void theIgnoreFileThatGitIsConfiguredWithIsRead()
    {
        // The comment is in Latin-1, which git accepts.
        const ShipRequest request =
            planFor({{"notes.txt", "1"}, {".mine", "# priv\xe9\nnotes.txt\n"}})->request;
        QVERIFY(outputOf({"git", {"init", "--quiet"}, {}, m_folder->path()}));
        QVERIFY(outputOf(
            {"git", {"config", "core.excludesFile", m_folder->filePath(".mine")}, {}, m_folder->path()}));
        const std::vector<OutgoingFile> files = ShipPlan::make(request)->files;
        QVERIFY(std::ranges::find(files, "notes.txt", &OutgoingFile::path) == files.end());
    }

    void theInterfaceIsSetInTheLastStage_data()
    {
        QTest::addColumn<QByteArray>("written");
        QTest::addColumn<QByteArray>("staged");
        const QByteArray on = "ENV ENABLE_WEB_INTERFACE=true\n";
        const auto appended = [&](const char *name, const QByteArray &text) {
            QTest::newRow(name) << text << text + on;
        };
        appended("a long health check",
                 "FROM a\nHEALTHCHECK --retries=3 \\\n  --timeout=3s \\\n  CMD curl\nCMD run\n");
        appended("CMD in an early stage", "FROM a AS one\nCMD early\nFROM b\n");
        appended("named in a comment", "FROM a\n# ENV ENABLE_WEB_INTERFACE=true\n");
        appended("set in another stage", "FROM a\n" + on + "FROM b\n");
        appended("set in a here-document", "FROM a\nRUN <<EOF\n" + on + "EOF\n");
        QTest::newRow("CRLF and no last line end") << QByteArray("\xef\xbb\xbf"
                                                                 "FROM a\r\nCMD run")
                                                   << "FROM a\nCMD run\n" + on;
        QTest::newRow("a last line that goes on")
            << QByteArray("FROM a\nCMD run \\\n") << "FROM a\nCMD run\n" + on;
        QTest::newRow("another escape")
            << QByteArray("# escape=`\nFROM a\nCMD run `\n") << "# escape=`\nFROM a\nCMD run\n" + on;
        for (const char *text : {"FROM a AS one\nENV A=1 \\\n ENABLE_WEB_INTERFACE=\"true\"\nFROM one\n",
                                 "FROM a\nENV ENABLE_WEB_INTERFACE false\n"})
            QTest::newRow(text) << QByteArray(text) << QByteArray(text);
    }

    void theInterfaceIsSetInTheLastStage()
    {
        QFETCH(QByteArray, written);
        QFETCH(QByteArray, staged);
        QCOMPARE(
            planFor({{"Dockerfile", written}, {"server/Dockerfile", "FROM other"}})->contentOf("Dockerfile"),
            staged);
    }

    void theReadmeGetsWhatASpaceNeeds_data()
    {
        QTest::addColumn<QByteArray>("written");
        QTest::addColumn<QByteArray>("staged");
        const QByteArray rest = "app_port: 8123\nbase_path: /web\ntags: [openenv]\n---\n";
        const auto prefixed = [&](const char *name, const QByteArray &text) {
            QTest::newRow(name) << text << "---\nsdk: docker\ntitle: game\n" + rest + '\n' + text;
        };
        prefixed("no front matter", "Hello\n");
        prefixed("a leading rule", "---\nSome prose.\n\n---\nMore\n");
        prefixed("the key in the body", "Set base_path: /web there.\n");
        QTest::newRow("BOM, CRLF and a part")
            << QByteArray("\xef\xbb\xbf---\r\ntitle: Mine # kept\r\n---\r\nBody\r\n")
            << "---\ntitle: Mine # kept\nsdk: docker\n" + rest + "Body\n";
        QTest::newRow("colours that the Hub rejects")
            << QByteArray("---\ncolorFrom: '#00C9FF'\ncolorTo: red\n---\n")
            << "---\ncolorFrom: blue\ncolorTo: red\ntitle: game\nsdk: docker\n" + rest;
        QTest::newRow("wrong values")
            << QByteArray("---\ntitle: T\nSDK: gradio\napp_port: 7860\nbase_path: /ui\ntags:\n  - rl\n---\n")
            << QByteArray(
                   "---\ntitle: T\napp_port: 8123\nbase_path: /ui\ntags: [rl, openenv]\nsdk: docker\n---\n");
    }

    void theReadmeGetsWhatASpaceNeeds()
    {
        QFETCH(QByteArray, written);
        QFETCH(QByteArray, staged);
        QCOMPARE(planFor({{"Readme.md", written}, {"Dockerfile", "FROM a\nEXPOSE 8123\n"}})
                     ->contentOf("README.md"),
                 staged);
    }

    void noPageIsPromisedThatIsNotServed()
    {
        const QByteArray card = "---\nbase_path: /web\n---\n";
        const Result<ShipPlan> off = planFor({{"README.md", card}}, false);
        VERIFY_CONTAINS(off->contentOf("README.md"), "base_path: /docs\n");
        VERIFY_CONTAINS(off->contentOf("Dockerfile"), "ENABLE_WEB_INTERFACE=false");
        VERIFY_CONTAINS(planFor({}, false)->contentOf("README.md"), "sdk: docker");
        QVERIFY(!planFor({{"README.md", card}, {"server/app.py", "@app.get('/')"}})
                     ->contentOf("README.md")
                     .contains("base_path"));
        VERIFY_CONTAINS(outcome(planFor({{"README.md", "\n---\nemoji: x\ntitle: a: b\n---\n"}})),
                        "README.md:4: This is not valid YAML");
    }

    void findsTheRealPort_data()
    {
        QTest::addColumn<QByteArray>("dockerfile");
        QTest::addColumn<QByteArray>("script");
        QTest::addColumn<int>("port");
        const auto row = [](const char *dockerfile, const char *script, int port) {
            QTest::addRow("%s %s", dockerfile, script)
                << "FROM a\n" + QByteArray(dockerfile) << QByteArray(script) << port;
        };
        row("", "", 8123);
        row("EXPOSE 9000/tcp", "", 9000);
        row("EXPOSE 8000\nCMD [\"uvicorn\", \"a:b\", \\\n \"--port\", \"7860\"]", "", 7860);
        row("CMD uvicorn a:b --port ${PORT:-7860}", "", 7860);
        row("ENV PORT=7000\nCMD [\"sh\", \"-c\", \"uvicorn a:b --port ${PORT:-7860}\"]", "", 7000);
        row("CMD gunicorn -b 0.0.0.0:5000 a:b", "", 5000);
        row("EXPOSE 8000\nCMD python -m server.main", "uvicorn.run(app, host='0.0.0.0', port=7860)", 7860);
        row("ENV PORT=7001\nCMD python /app/server/main.py", "port = int(os.getenv('PORT', '8000'))", 7001);
    }

    void findsTheRealPort()
    {
        QFETCH(QByteArray, dockerfile);
        QFETCH(QByteArray, script);
        QFETCH(int, port);
        QCOMPARE(planFor({{"Dockerfile", dockerfile}, {"server/main.py", script}})->port, port);
    }

    void warnsOfWhatWillBreakTheBuild()
    {
        const Result<ShipPlan> plan =
            planFor({{"Dockerfile", "FROM a\nCOPY --chown=1 ./prod.env outputs/a start.sh ./\nCOPY [\"a b\", "
                                    "\"server/\", \"*.lock\", \".\"]\nCOPY --from=b "
                                    "venv .\nCMD ./start.sh"},
                     {"prod.env", ""},
                     {"outputs/a", ""},
                     {"venv/a", ""},
                     {"start.sh", ""}});
        QCOMPARE(plan->notes.size(), 4);
        VERIFY_CONTAINS(plan->notes[0], "copies prod.env, which is left out");
        VERIFY_CONTAINS(plan->notes[1], "copies outputs/a, which is left out");
        VERIFY_CONTAINS(plan->notes[2], "copies a b, which is not in the project");
        VERIFY_CONTAINS(plan->notes[3], "does not keep start.sh executable");
    }

    void theBuildGetsASpacesSettingsAsOnTheHub()
    {
        const Command command =
            planFor({{"Dockerfile", "FROM a\nARG LEVEL\nRUN --mount=type=secret,id=KEY true"}})
                ->buildCommand("/staged", {.variables = {{"LEVEL", "1"}, {"OTHER", "2"}},
                                           .secrets = {{"KEY", "hunter2"}, {"LATER", "x"}}});
        VERIFY_CONTAINS(command.line(),
                        "--build-arg LEVEL=1 --secret id=KEY,env=ENVSTUDIO_SECRET_KEY /staged");
        QCOMPARE(command.variables.value("ENVSTUDIO_SECRET_KEY"), "hunter2");
    }

    void tellsSecretFilesFromTheirNeighbours()
    {
        for (const char *name :
             {"prod.env", ".env.local", "ID_RSA", "id_ed25519_work", "tls.key", "gcp-credentials.json",
              "client_secret_1.json", "secrets.toml", "hf_token.txt", ".netrc", "env.prod", "prod.env copy",
              "credentials (1).json"})
            QVERIFY2(looksLikeSecretFile(name), name);
        for (const char *name : {".env.example", "my.env.py", "id_rsa.pub", "tokenizer.json", "tokens.txt",
                                 "secrets.py", "keys.json", "env.yaml"})
            QVERIFY2(!looksLikeSecretFile(name), name);
    }

    void findsTokensWhereverTheyAre()
    {
        const QByteArray body = "AbCdEfGhIjKlMnOpQrStUvWxYz0123456789";
        const QByteArray token = "hf_" + body;
        QCOMPARE(leaksIn("a\r\nK='" + token + "'\nsk-proj-" + body + "\nghp_" + body),
                 "2: a Hugging Face token, 3: an API key, 4: a GitHub token");
        QCOMPARE(leaksIn("[\"x\\n" + token + "\"]"), "1: a Hugging Face token");
        QCOMPARE(leaksIn("caf\xe9\n" + token), "2: a Hugging Face token");
        QCOMPARE(leaksIn(QStringEncoder(QStringEncoder::Utf16,
                                        QStringEncoder::Flag::WriteBom)(QString('\n' + token))),
                 "2: a Hugging Face token");
        QCOMPARE(leaksIn("\n-----BEGIN RSA PRIVATE KEY-----\n" + body + body), "2: a private key");
        QCOMPARE(leaksIn("\x1b[32m" + token + "\nkey%3D" + token),
                 "1: a Hugging Face token, 2: a Hugging Face token");
        QCOMPARE(leaksIn(QByteArray(1000'000, '\0') + 'X' + token + '\x94'), "0: a Hugging Face token");
        // Across the end of the first piece that is read.
        const int lines = 768 * 1024 - 10;
        QCOMPARE(leaksIn(QByteArray(lines, '\n') + token + "\n\n"),
                 compose("%1: a Hugging Face token", lines + 1));
        // With only its last character in the last piece.
        const QByteArray shortest = "hf_" + body.left(30);
        const qsizetype before = 768 * limits::kibibyte + 1 - shortest.size();
        QCOMPARE(leaksIn(QByteArray(before, '\n') + shortest),
                 compose("%1: a Hugging Face token", before + 1));
        QCOMPARE(leaksIn("\xef\xbb\xbf"), "");
        QCOMPARE(leaksIn("hf_" + QByteArray(34, 'x') + " hf_hub_download task-" + body
                         + " -----BEGIN PRIVATE KEY----- ..."),
                 "");
    }

    void readsTheTokenAsThePythonLibraryDoes()
    {
        const QTemporaryDir home;
        QProcessEnvironment variables;
        const auto tokenWith = [&](const char *name, const QString &value) {
            variables.insert(name, value);
            return HubAccess::fromVariables(variables).token;
        };
        for (const char *path : {".cache/huggingface/token", "xdg/huggingface/token", "hf/token", "own"})
            QVERIFY(writeFile(home.filePath(path), QByteArray(path) + "\r\n"));
        QCOMPARE(tokenWith("HOME", home.path()), ".cache/huggingface/token");
        QCOMPARE(tokenWith("XDG_CACHE_HOME", home.filePath("xdg")), "xdg/huggingface/token");
        QCOMPARE(tokenWith("HF_HOME", "~/hf"), "hf/token");
        QCOMPARE(tokenWith("HF_TOKEN_PATH", "${HOME}/own"), "own");
        QCOMPARE(tokenWith("HUGGING_FACE_HUB_TOKEN", " older\n"), "older");
        QCOMPARE(tokenWith("HF_TOKEN", ""), "older");
        QCOMPARE(tokenWith("HF_TOKEN", "newer"), "newer");
    }

    void namesSpaces()
    {
        QCOMPARE(spaceNameFor("Mon Café (2)"), "Mon-Cafe-2");
        QCOMPARE(spaceNameFor("a--b.git"), "a-b-git");
        QCOMPARE(Target::parse("https://huggingface.co/spaces/Bob/My_env/tree/main", {})->text(),
                 "hub:Bob/My_env");
        for (const char *id : {"a/..", "a/b?c", "-a/b", "a/b.git", "a/", "a b/c"})
            QVERIFY2(!parseSpaceId(id), id);
    }
};

REGISTER_TEST(StagingTest);

} // namespace es::testing

#include "stagingtest.moc"
