#include "tests/support/testing.h"

#include "core/base/userfolders.h"
#include "core/edit/drafts.h"
#include "core/edit/projectfiles.h"
#include "core/edit/textfile.h"

#include <QTemporaryDir>

#include <csignal>
#include <sys/resource.h>
#include <unistd.h>

namespace es::testing {

class TextFileTest : public QObject
{
    Q_OBJECT

    std::optional<QTemporaryDir> m_folder;

    QString fileWith(const QByteArray &bytes, const QString &name = "a.py") const
    {
        std::ignore = writeFile(m_folder->filePath(name), bytes);
        return m_folder->filePath(name);
    }

    /// To a program, a file past this limit is as a full disk.
    static auto limitFilesTo(rlim_t bytes)
    {
        rlimit before = {};
        getrlimit(RLIMIT_FSIZE, &before);
        const rlimit limited{bytes, before.rlim_max};
        std::signal(SIGXFSZ, SIG_IGN);
        setrlimit(RLIMIT_FSIZE, &limited);
        return qScopeGuard([before] { setrlimit(RLIMIT_FSIZE, &before); });
    }

private slots:
    void init() { m_folder.emplace(); }

    void anEditChangesNoOtherByte_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("format");
        QTest::newRow("plain") << QByteArray("x = 'é'\n") << "UTF-8, LF";
        QTest::newRow("bom") << QByteArray("\xef\xbb\xbfx\r\n") << "UTF-8 with BOM, CRLF";
        QTest::newRow("mixed") << QByteArray("x\r\na\r\nb\nc\rd") << "UTF-8, CRLF";
        QTest::newRow("mac") << QByteArray("x\ra\r") << "UTF-8, CR";
        QTest::newRow("latin") << QByteArray("x = '\xe9\x80'\n") << "Latin-1, LF";
        QTest::newRow("cut short") << QByteArray("x\xc3") << "Latin-1, LF";
        QTest::newRow("utf-16") << QByteArray("\xff\xfex\0\xe9\0\r\0\n\0", 10) << "UTF-16LE with BOM, CRLF";
        QTest::newRow("big endian") << QByteArray("\xfe\xff\0x\0\n", 6) << "UTF-16BE with BOM, LF";
    }

    void anEditChangesNoOtherByte()
    {
        QFETCH(QByteArray, bytes);
        const QString path = fileWith(bytes);
        TextFile file = TextFile::read(path).value();
        QTEST(file.formatCaption(), "format");
        file.text.replace('x', 'y');
        QVERIFY(file.write(path));
        QCOMPARE(readFile(path).value(), bytes.replace('x', 'y'));
    }

    void binaryAndHugeFilesAreNotText()
    {
        VERIFY_CONTAINS(outcome(TextFile::read(fileWith(QByteArray("\x89PNG\0\1", 6)))), "binary");
        QByteArray largest = QByteArray("1234567\n").repeated(limits::textFileBytes / 8);
        QVERIFY(TextFile::read(fileWith(largest)));
        VERIFY_CONTAINS(outcome(TextFile::read(fileWith(largest + 'x'))), "8 MiB at most");
        VERIFY_CONTAINS(outcome(TextFile::read(fileWith(QByteArray(200'001, 'x')))), "a line of 200001");
    }

    void permissionsAndLinksStay()
    {
        const QString path = fileWith("old text");
        const QFile::Permissions permissions =
            QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner | QFile::ReadGroup;
        QVERIFY(QFile::setPermissions(path, permissions) && QFile::link(path, path + ".soft"));
        const QFile::Permissions before = QFile::permissions(path);
        QVERIFY(TextFile{"through the link"}.write(path + ".soft"));
        QCOMPARE(readFile(path).value(), "through the link");
        QVERIFY(QFileInfo(path + ".soft").isSymLink());

        QCOMPARE(link(qPrintable(path), qPrintable(path + ".hard")), 0);
        for (const char *text : {"short", "much longer than it has ever been"}) {
            QVERIFY(TextFile{text}.write(path));
            QCOMPARE(readFile(path + ".hard").value(), text);
        }
        QCOMPARE(QFile::permissions(path), before);
        QCOMPARE(filesBelow(m_folder->path()).size(), 3);
    }

    void aSaveThatFailsLeavesTheFileWhole()
    {
        const QString path = fileWith("old");
        const QString linked = fileWith("old", "b.py");
        QCOMPARE(link(qPrintable(linked), qPrintable(linked + ".hard")), 0);
        QStringList outcomes;
        {
            const auto full = limitFilesTo(10);
            for (const int size : {100, 100'000}) {
                for (const QString &file : {path, linked})
                    outcomes.append(outcome(TextFile{QString(size, 'x')}.write(file)));
            }
        }
        QCOMPARE(outcomes.filter("cannot be written").size(), 4);
        VERIFY_CONTAINS(outcome(TextFile{"a\n→", QStringConverter::Latin1}.write(path)), "in line 2");
        VERIFY_CONTAINS(outcome(TextFile{"new"}.write(m_folder->filePath("moved/a.py"))), "moved or deleted");
        QVERIFY(QFile::setPermissions(path, QFile::ReadOwner));
        VERIFY_CONTAINS(outcome(TextFile{"new"}.write(path)), "read-only");
        QCOMPARE(readFile(path).value() + readFile(linked).value(), "oldold");
        QCOMPARE(filesBelow(m_folder->path()).size(), 3);
    }

    void draftsOfFormat1AreReadAndNewerOnesLeftAlone()
    {
        Drafts drafts(m_folder->path());
        QVERIFY(
            writeFile(m_folder->filePath(shortHash("/project") + '/' + shortHash("/project/a.py") + ".json"),
                      readFile(TESTS_DIR "/fixtures/draft_1.json").value()));
        QCOMPARE(drafts.of("/project").at(0)->text, "x = 'é'\r\n");
        QVERIFY(drafts.of("/another").empty());

        const QString file = m_folder->filePath(filesBelow(m_folder->path()).filter(".json").first());
        QVERIFY(writeFile(file, "{\"format_version\": 2}"));
        QCOMPARE(drafts.of("/project").at(0).error().code, ErrorCode::NewerFormat);
        drafts.drop("/project", "/project/a.py");
        QVERIFY(QFile::exists(file));
    }

    void aWindowNeverTouchesTheDraftsOfAnotherThatIsOpen()
    {
        const auto texts = [](Drafts &drafts) {
            QStringList found;
            for (const Result<Drafts::Draft> &draft : drafts.of("/project"))
                found.append(draft->text);
            return found;
        };
        std::optional<Drafts> first(m_folder->path());
        Drafts second(m_folder->path());
        QVERIFY(first->keep("/project", {"/project/a.py", "first", "1"}));
        QCOMPARE(texts(second), QStringList());
        QVERIFY(second.keep("/project", {"/project/a.py", "second", "1"}));
        QCOMPARE(texts(*first), QStringList("first"));

        first.reset();
        QCOMPARE(texts(second), QStringList("second"));
        second.drop("/project", "/project/a.py");
        QCOMPARE(texts(second), QStringList("first"));
        Drafts third(m_folder->path());
        QCOMPARE(texts(third), QStringList());
    }

    void nothingIsOverwrittenOrMadeOutsideTheProject()
    {
        const QString root = m_folder->filePath("project");
        const QString mine = fileWith("mine", "project/a.py");
        VERIFY_CONTAINS(outcome(createEntry(root, root, "a.py", false)), "already");
        VERIFY_CONTAINS(outcome(createEntry(root, root, "../b.py", false)), "outside");
        VERIFY_CONTAINS(
            outcome(renameEntry(root, createEntry(root, root, "new/b.py", false).value(), "../a.py")),
            "already");
        QCOMPARE(readFile(renameEntry(root, mine, "new/c.py").value()).value(), "mine");
        QCOMPARE(filesBelow(m_folder->path()), QStringList({"project/new/b.py", "project/new/c.py"}));
    }

    void aSearchReadsUnsavedTextAndSkipsWhatToolsMade()
    {
        for (const char *name :
             {"a.py", "b.py", "env/pyvenv.cfg", "env/lib.py", ".git/config", ".github/ship.yml"})
            fileWith("one\r\n  Bonus bonuses", name);
        fileWith(QByteArray("bonus\0", 6), "data.bin");
        const auto places = [this](const TextQuery &query) {
            QStringList found;
            for (const FoundLine &line :
                 findInFiles(m_folder->path(), query, {{m_folder->filePath("b.py"), "bonus"}}, 10))
                found.append(compose("%1:%2:%3", line.path.section('/', -1), line.line, line.column));
            return found.join(' ');
        };
        QCOMPARE(places({"bonus"}), "a.py:2:3 b.py:1:1 ship.yml:2:3");
        QCOMPARE(places({"bonus", true, true}), "b.py:1:1");
        QCOMPARE(places({"b.n", true}), "");
        QCOMPARE(places({"b.nuses$", true, false, true}), "a.py:2:9 ship.yml:2:9");
    }

    void replacesGroupsOnlyForARegularExpression()
    {
        const TextQuery::Replaced swapped =
            TextQuery{"^(a)(b)$", true, false, true}.replaceAllIn("ab\r\nab\nabc", "\\2\\1");
        QCOMPARE(swapped.text, "ba\r\nba\nabc");
        QCOMPARE(swapped.count, 2);
        QCOMPARE(TextQuery{"a"}.replaceAllIn("Ab", "\\1").text, "\\1b");
        QCOMPARE(TextQuery{""}.replaceAllIn("ab", "x").text, "ab");
    }
};

REGISTER_TEST(TextFileTest);

} // namespace es::testing

#include "textfiletest.moc"
