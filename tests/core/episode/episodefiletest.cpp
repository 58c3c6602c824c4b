#include "tests/support/generators.h"
#include "tests/support/sessions.h"

#include "core/client/inprocessclient.h"
#include "core/episode/replay.h"
#include "core/episode/statepatch.h"

#include <QTemporaryDir>

#include <rapidcheck.h>

namespace es::testing {

class EpisodeFileTest : public QObject
{
    Q_OBJECT

    std::optional<QTemporaryDir> m_folder;
    const QByteArray m_fixture = readFile(TESTS_DIR "/fixtures/episode_1.jsonl").value();

    Result<SharedEpisode> opened(const QByteArray &content)
    {
        return writeFile(m_folder->filePath("e.jsonl"), content).and_then([this] {
            return Episode::open(m_folder->filePath("e.jsonl"));
        });
    }

    static std::string textOfTurn(const Turn &turn)
    {
        return dumpJson({turn.step, turn.input, turn.query, *turn.result, *turn.state});
    }

    static QString replayed(const SharedEpisode &episode)
    {
        InProcessClient client(builtIn("grid_world"));
        return outcome(await(replayEpisode(Recorder::create(client), {episode, episode->stepCount()})));
    }

private slots:
    void init() { m_folder.emplace(); }

    void anyEpisodeReadsBackEqual()
    {
        QVERIFY(rc::check([this](std::uint64_t seed) {
            envstudio::Random random(seed);
            const QString path = m_folder->filePath("any.jsonl");
            QFile::remove(path);
            Episode written({toQString(anyText(random)), "title", {anyJson(random), anyJson(random)}});
            std::vector<Turn> turns;
            Json state{{"filler", std::string(random.between(0, 2000), 'f')}};
            const auto savedFrom = random.between(0, 3);
            for (qint64 step = 0, count = random.between(4, 30); step < count; ++step) {
                state[random.chance(0.5) ? "n" : anyText(random)] = anyJson(random);
                const Json result{{"observation", anyJson(random)}, {"reward", anyJson(random, 0)}};
                turns.push_back({step,
                                 anyJson(random),
                                 {{anyText(random), 1}},
                                 1.5,
                                 share(result),
                                 share(random.chance(0.1) ? anyJson(random) : state)});
                if (step == savedFrom)
                    written.saveWithNextTurn(path);
                written.append(turns.back());
                written.appendState(turns.back().state);
            }
            const SharedEpisode read = Episode::open(path).value();
            RC_ASSERT(!read->flaw() && read->turnCount() == std::ssize(turns));
            RC_ASSERT(read->header().target == written.header().target
                      && read->header().started == written.header().started);
            RC_ASSERT(dumpJson(read->header().description.schemas)
                      == dumpJson(written.header().description.schemas));
            const std::vector<double> numbers = read->numbers("/state/n", 0, read->turnCount());
            for (int index = 0; index < read->turnCount(); ++index) {
                RC_ASSERT(textOfTurn(read->turn(index)) == textOfTurn(turns[index]));
                RC_ASSERT(textOfTurn(written.turn(index)) == textOfTurn(turns[index]));
                RC_ASSERT(read->facts(index).total == written.facts(index).total);
                RC_ASSERT(toQString(numbers[index])
                          == toQString(numberOf(turns[index].field("/state/n")).value_or(noNumber)));
            }
        }));
    }

    void aPatchTellsNumbersApartThatCompareEqual()
    {
        const Json after = json("[1.0,-0.0,18446744073709551615]");
        QCOMPARE(jsonText(json("[1,0.0,-1]").patch(statePatch(json("[1,0.0,-1]"), after))), jsonText(after));
    }

    void aLargeStateIsKeptAsItsChanges()
    {
        Episode episode;
        Json state{{"map", std::string(100'000, '.')}};
        for (int step = 0; step < 1000; ++step) {
            state["n"] = step;
            episode.append({step, Json::object(), Json::object(), 0, share(Json::object())});
            episode.appendState(share(state));
        }
        QVERIFY(episode.bytes() < 300'000);
        QCOMPARE(jsonText(episode.turn(777).field("/state/n")), "777");
    }

    void opensAndReplaysFormat1()
    {
        const SharedEpisode episode = opened(m_fixture).value();
        QCOMPARE(episode->header().target, "grid_world");
        QCOMPARE(episode->stepCount(), 3);
        QCOMPARE(jsonText(episode->turn(2).field("/state/agent_x")), "2");
        QCOMPARE(replayed(episode), "ok");
    }

    void readsAFileAsEditorsSaveIt()
    {
        const QString text = QString::fromUtf8(m_fixture);
        const std::string last = textOfTurn(opened(m_fixture).value()->turn(3));
        for (const QByteArray &variant :
             {QByteArray("\xEF\xBB\xBF" + QString(text).replace('\n', "\r\n\r\n").toUtf8()),
              m_fixture.chopped(1), QByteArray(m_fixture).replace('\n', '\r'),
              QByteArray(QStringEncoder(QStringEncoder::Utf16, QStringEncoder::Flag::WriteBom)(text)),
              QByteArray(m_fixture).replace("\"step\":3,", "\"step\":3.0,").replace("\":", "\": ")}) {
            const SharedEpisode episode = opened(variant).value();
            QVERIFY(!episode->flaw());
            QCOMPARE(textOfTurn(episode->turn(3)), last);
        }
    }

    void aFileCutAnywhereKeepsItsWholeLines()
    {
        const qsizetype firstWhole = m_fixture.indexOf('\n', m_fixture.indexOf("{\"step\":0"));
        for (qsizetype size = firstWhole; size <= m_fixture.size(); ++size) {
            const QByteArray cut = m_fixture.left(size);
            const bool isTorn = !cut.endsWith('\n') && m_fixture[size] != '\n';
            const SharedEpisode episode = opened(cut).value();
            QCOMPARE(episode->flaw() && episode->flaw()->isTornEnd, isTorn);
            QCOMPARE(episode->turnCount(),
                     (isTorn ? cut.left(cut.lastIndexOf('\n')) : cut).count("{\"step\":"));
            if (size % 97 == 0)
                QCOMPARE(replayed(episode), "ok");
        }
    }

    void saysWhatIsWrongWithAFile()
    {
        VERIFY_CONTAINS(outcome(opened({})), "is empty");
        VERIFY_CONTAINS(outcome(opened("{\"action\":\"UP\"}\n")), "not an episode");
        VERIFY_CONTAINS(
            outcome(opened(QByteArray(m_fixture).replace("\"format_version\":1", "\"format_version\":2"))),
            "format version 2, and this EnvStudio reads only up to 1");
        VERIFY_CONTAINS(outcome(opened(m_fixture.left(m_fixture.indexOf('\n') + 9))),
                        "no turn that can be read: this line is cut short");
        VERIFY_CONTAINS(outcome(opened(m_fixture.left(m_fixture.indexOf('\n') + 1))), "has no turn.");

        const SharedEpisode damaged = opened(QByteArray(m_fixture).replace("{\"step\":2", "{step")).value();
        QCOMPARE(damaged->stepCount(), 1);
        QVERIFY(!damaged->flaw()->isTornEnd && damaged->flaw()->error.place.endsWith("e.jsonl:6"));
        QByteArrayList lines = m_fixture.split('\n');
        lines.remove(5, 2);
        VERIFY_CONTAINS(replayed(opened(lines.join('\n')).value()), "it has step 3 where step 2 should be");
    }

    void anEpisodeThatCannotBeSavedSaysSoAndGoesOn()
    {
        QVERIFY(writeFile(m_folder->filePath("file"), "taken"));
        Episode episode;
        for (const char *name : {"file/e.jsonl", "file"}) {
            episode.saveWithNextTurn(m_folder->filePath(name));
            episode.append({episode.turnCount(), {{"n", 1}}, Json::object(), 0, share(Json::object())});
            VERIFY_CONTAINS(episode.savingProblem()->message, "cannot be saved");
        }
        QCOMPARE(readFile(m_folder->filePath("file")).value(), "taken");
        QVERIFY(episode.saveAs(m_folder->filePath("e.jsonl")) && !episode.savingProblem());
        QCOMPARE(Episode::open(m_folder->filePath("e.jsonl")).value()->turnCount(), 2);
    }

    void aFileThatWasShortenedMeanwhileIsNotCopied()
    {
        const SharedEpisode episode = opened(m_fixture).value();
        const QString copy = m_folder->filePath("copy.jsonl");
        QCOMPARE(outcome(episode->writeCopy(copy)), "ok");
        const QByteArray whole = readFile(copy).value();
        QVERIFY(QFile::resize(m_folder->filePath("e.jsonl"), m_fixture.size() / 2));
        VERIFY_CONTAINS(outcome(episode->writeCopy(copy)), "cannot be read to the end");
        QCOMPARE(readFile(copy).value(), whole);
    }
};

REGISTER_TEST(EpisodeFileTest);

} // namespace es::testing

#include "episodefiletest.moc"
