#include "core/hub/dataset.h"
#include "tests/support/standin.h"

namespace es::testing {

class DatasetTest : public QObject
{
    Q_OBJECT

    static DatasetPush rollouts(const QString &id, std::optional<bool> isPrivate = {})
    {
        return {id,
                {OutgoingFile::written("results.jsonl", "{}\n"),
                 OutgoingFile::written("README.md", "---\npretty_name: Runs\n---\n")},
                isPrivate,
                "Add an episode"};
    }

    HubAccess accessOf(const char *user = "tester") const
    {
        return {m_hub->url(), user ? m_hub->token(user) : QString(), "HF_TOKEN"};
    }

    Result<QUrl> push(const DatasetPush &wanted, const char *user = "tester") const
    {
        HubClient client(accessOf(user));
        return await(pushDataset(&client, wanted)).map([](const PushedDataset &pushed) {
            return pushed.page;
        });
    }

    /// The last part of the route of each request that changed something, or carried a part of a file.
    QString writes()
    {
        return m_hub
            ->ask("' '.join(r.route.removesuffix('/main').split('/')[1 if r.server == 'storage' else -1] "
                  "for r in hub.requests if r.method != 'GET' and 'validate' not in r.route)")
            .remove('"');
    }

    void intercept(const QString &route, const QString &action)
    {
        m_hub->ask(compose("setattr(hub, 'interceptor', lambda r: (%1) if r.route.endswith('%2') else None)",
                           action, route));
    }

    QString ofRuns(const QString &member) { return m_hub->ask("hub.datasets['tester/runs']." + member); }

    std::optional<StandIn> m_hub;

private slots:
    void init()
    {
        if (!m_hub)
            m_hub.emplace();
        m_hub->ask("hub.datasets.clear(), hub.requests.clear(), hub.violations.clear(), setattr(hub, "
                   "'interceptor', None)");
    }

    void cleanup() { QCOMPARE(m_hub->ask("hub.violations"), "[]"); }

    void idsAreReadAsPeopleWriteThem()
    {
        QCOMPARE(parseDatasetId(" runs ").value(), "runs");
        for (const char *text : {"me/runs", "hub:me/runs", "https://hub.test/datasets/me/runs/tree/main"})
            QCOMPARE(parseDatasetId(text).value(), "me/runs");
        VERIFY_CONTAINS(outcome(parseDatasetId("https://hub.test/spaces/me/runs")), "not a dataset's id");
        VERIFY_CONTAINS(outcome(parseSpaceId("https://hub.test/datasets/me/runs")), "not a Space's id");
        for (const char *text : {"", "me/", "a b", "../runs", "runs.git"})
            QVERIFY2(!parseDatasetId(text), text);
    }

    void itCreatesTheDatasetAndLaterSendsOnlyWhatDiffers()
    {
        m_hub->ask("hub.add_space('tester/runs').id");
        DatasetPush wanted = rollouts("runs", true);
        QCOMPARE(push(wanted).value_or(QUrl()), QUrl(m_hub->url() + "/datasets/tester/runs"));
        QCOMPARE(writes(), "create preupload commit");
        QCOMPARE(ofRuns("private"), "true");
        QCOMPARE(json(ofRuns("files['results.jsonl']")), "{}\n");
        QCOMPARE(json(ofRuns("commits[-1].summary")), "Add an episode");

        QCOMPARE(outcome(push(wanted)), "ok");
        QCOMPARE(writes(), "create preupload commit");

        // Of the same size, so that only its digest tells.
        wanted.files[0] = OutgoingFile::written("results.jsonl", "[]\n");
        wanted.id = "Tester/RUNS";
        wanted.isPrivate.reset();
        wanted.summary.clear();
        VERIFY_CONTAINS(outcome(push(wanted)), "would replace results.jsonl");
        wanted.overwrites = true;
        QCOMPARE(push(wanted).value_or(QUrl()), QUrl(m_hub->url() + "/datasets/tester/runs"));
        QCOMPARE(json(ofRuns("commits[-1].added")), Json::array({"results.jsonl"}));
        QCOMPARE(ofRuns("private"), "true");
        QCOMPARE(m_hub->ask("len(hub.spaces['tester/runs'].commits)"), "2");
    }

    void aLargeFileGoesThroughLfsOnce()
    {
        const QTemporaryDir folder;
        QFile results(folder.filePath("results.jsonl"));
        QVERIFY(results.open(QIODevice::WriteOnly) && results.write(QByteArray(10'000'001, '\n')) > 0
                && results.flush());
        m_hub->ask("hub.add_dataset('test-org/runs', {'notes.txt': 'mine'}).id");
        const DatasetPush wanted{"test-org/runs",
                                 {OutgoingFile::copied("results.jsonl", results.fileName())}};
        for (int time = 0; time < 2; ++time) {
            QCOMPARE(outcome(push(wanted)), "ok");
            QCOMPARE(writes(), "preupload batch lfs verify commit");
        }
        QCOMPARE(m_hub->ask("hub.datasets['test-org/runs'].files['results.jsonl'].count(10)"), "10000001");
        QCOMPARE(json(m_hub->ask("hub.datasets['test-org/runs'].files['notes.txt']")), "mine");

        QVERIFY(results.write("{}\n") > 0 && results.flush());
        VERIFY_CONTAINS(outcome(push(wanted)), "has changed since the push began");
    }

    void whatIsAppendedDuringThePushIsNotSent()
    {
        const QTemporaryDir folder;
        const QString path = folder.filePath("results.jsonl");
        QCOMPARE(outcome(writeFile(path, "{}\n")), "ok");
        intercept("/preupload/main", compose("open('%1', 'ab', 0).write(b'half a line') and None", path));
        QCOMPARE(outcome(push({"runs", {OutgoingFile::copied("results.jsonl", path)}})), "ok");
        QCOMPARE(readFile(path).value(), "{}\nhalf a line");
        QCOMPARE(json(ofRuns("files['results.jsonl']")), "{}\n");
    }

    void privateFilesNeverReachAPublicDataset()
    {
        m_hub->ask("hub.add_dataset('tester/runs').id");
        VERIFY_CONTAINS(outcome(push(rollouts("runs", true))), "tester/runs is public");
        QCOMPARE(writes(), "");

        intercept("/create", "hub.add_dataset('tester/raced') and None");
        VERIFY_CONTAINS(outcome(push(rollouts("raced", true))), "tester/raced is public");
        QCOMPARE(writes(), "create");
    }

    void aRefusalSaysWhatToDo()
    {
        VERIFY_CONTAINS(outcome(push(rollouts("runs"), nullptr)), "not signed in");
        VERIFY_CONTAINS(outcome(push(rollouts("runs"), "reader")), "HF_TOKEN may only read");
        QCOMPARE(writes(), "");
        m_hub->ask(
            "hub.add_dataset('stranger/open').id, hub.add_dataset('stranger/hidden', private=True).id");
        for (const char *id : {"stranger/new", "stranger/open", "stranger/hidden"})
            VERIFY_CONTAINS(outcome(push(rollouts(id))), "stranger is not you or one of your organisations. "
                                                         "Name one of these as the owner: tester, test-org.");
        for (const char *route : {"/datasets/tester/runs", "/create"}) {
            for (const int status : {402, 403}) {
                intercept(route, compose("Status(%1)", status));
                const QString said = outcome(push(rollouts("runs")));
                QVERIFY2(said.contains("the dataset tester/runs") && !said.contains("Space"),
                         qPrintable(said));
            }
        }
    }

    void badFilesLeaveNoDatasetBehind()
    {
        const OutgoingFile plain = OutgoingFile::written("a", "1");
        VERIFY_CONTAINS(outcome(push({"runs"})), "no files");
        VERIFY_CONTAINS(outcome(push({"a b", {plain}})), "does not accept the name");
        VERIFY_CONTAINS(outcome(push({"runs", {plain, plain}})), "Two files");
        VERIFY_CONTAINS(outcome(push({"runs", {OutgoingFile::written("../a", "1")}})), "cannot hold");
        VERIFY_CONTAINS(outcome(push({"runs", {OutgoingFile::copied("a", TESTS_DIR "/absent")}})),
                        "can be read");
        VERIFY_CONTAINS(
            outcome(push({"runs", {OutgoingFile::written("README.md", "---\nconfigs: 3\n---\n")}})),
            "configs");
        QCOMPARE(writes(), "");
    }

    void aCommitWhoseAnswerIsLostIsNotMadeTwice()
    {
        intercept("/commit/main", "Cut(after=True)");
        QCOMPARE(outcome(push(rollouts("runs"))), "ok");
        QCOMPARE(writes(), "create preupload commit");
    }

    void anotherWritersCommitIsNotOverwritten()
    {
        intercept("/commit/main", "hub.add_dataset('tester/runs', {'results.jsonl': 'theirs'}) and None");
        VERIFY_CONTAINS(outcome(push(rollouts("runs"))), "The dataset has changed meanwhile");
        QCOMPARE(json(ofRuns("files['results.jsonl']")), "theirs");
    }

    void itEndsWithACancelOrWhenItIsDropped()
    {
        intercept("/preupload/main", "Hang()");
        std::vector<Result<PushedDataset>> endings;
        const auto note = [&](const Result<PushedDataset> &ending) { endings.push_back(ending); };
        std::stop_source stop;
        HubClient client(accessOf(), stop.get_token());
        HubClient other(accessOf());
        TaskSlot pushing;
        pushing.start(pushDataset(&client, rollouts("runs")), note);
        WAIT_UNTIL(writes() == "create preupload");
        stop.request_stop();
        WAIT_UNTIL(!endings.empty());
        QVERIFY(!endings[0] && endings[0].error().code == ErrorCode::Cancelled);
        VERIFY_CONTAINS(outcome(endings[0]), "was created, and has none of the files");

        pushing.start(pushDataset(&other, rollouts("runs")), note);
        WAIT_UNTIL(writes() == "create preupload preupload");
        pushing.drop();
        QCoreApplication::processEvents();
        QCOMPARE(endings.size(), 1U);
    }
};

REGISTER_TEST(DatasetTest);

} // namespace es::testing

#include "datasettest.moc"
