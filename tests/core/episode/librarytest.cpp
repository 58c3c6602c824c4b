#include "tests/support/testing.h"

#include "core/episode/library.h"

#include <QTemporaryDir>

namespace es::testing {

class LibraryTest : public QObject
{
    Q_OBJECT

    std::optional<QTemporaryDir> m_folder;
    std::optional<EpisodeLibrary> m_library;

    QString names(const QString &words = {}) const
    {
        QStringList found;
        for (const EpisodeLibrary::Entry &entry : m_library->entries()) {
            if (entry.matches(words))
                found.append(entry.name);
        }
        found.sort();
        return found.join('|');
    }

private slots:
    void init()
    {
        m_folder.emplace();
        QVERIFY(copyFile(TESTS_DIR "/fixtures/episode_1.jsonl", m_folder->filePath("walk.jsonl")));
        QVERIFY(writeFile(m_folder->filePath("junk.jsonl"), "junk"));
        m_library.emplace(m_folder->path());
        m_library->refresh();
        WAIT_FOR_EQUAL(names(), "junk|walk");
    }

    void searchesNamesTargetsAndActions()
    {
        QCOMPARE(names("GRID_world right"), "walk");
        QCOMPARE(names("grid left"), "");
        QVERIFY(copyFile(TESTS_DIR "/fixtures/episode_1.jsonl", m_folder->filePath("copied.jsonl")));
        WAIT_FOR_EQUAL(names("down"), "copied|walk");
    }

    void anyNameStaysInTheFolder()
    {
        const QString name = "../50%2F é\t<b>.v2";
        QVERIFY(m_library->rename(m_folder->filePath("walk.jsonl"), name));
        EpisodeLibrary other(m_folder->path());
        other.refresh();
        WAIT_FOR_EQUAL(other.entries().size(), 2U);
        QCOMPARE(std::ranges::count(other.entries(), name, &EpisodeLibrary::Entry::name), 1);
        VERIFY_CONTAINS(outcome(m_library->rename(m_folder->filePath("junk.jsonl"), name)),
                        "Another episode");
        VERIFY_CONTAINS(outcome(m_library->rename(m_folder->filePath("junk.jsonl"), " ")), "needs a name");
        VERIFY_CONTAINS(outcome(m_library->rename(m_folder->filePath("junk.jsonl"), QString(200, u'é'))),
                        "too long");
    }

    void undoGoesBackStepByStepAndOverwritesNothing()
    {
        QVERIFY(m_library->rename(m_folder->filePath("walk.jsonl"), "stroll"));
        QVERIFY(m_library->remove({m_folder->filePath("stroll.jsonl"), m_folder->filePath("junk.jsonl")}));
        QCOMPARE(names(), "");
        QVERIFY(writeFile(m_folder->filePath("junk.jsonl"), "newer"));
        QVERIFY(m_library->undo());
        WAIT_FOR_EQUAL(names(), "junk|junk (2)|stroll");
        QVERIFY(m_library->undo() && !m_library->canUndo());
        WAIT_FOR_EQUAL(names("down"), "walk");
    }
};

REGISTER_TEST(LibraryTest);

} // namespace es::testing

#include "librarytest.moc"
