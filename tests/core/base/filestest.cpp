#include "tests/support/testing.h"

#include "core/base/trash.h"

#include <QTemporaryDir>

namespace es::testing {

class FilesTest : public QObject
{
    Q_OBJECT

private slots:
    void invalidTextNamesItsLine_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<int>("line");
        QTest::newRow("Latin-1") << QByteArray("a\nb\ncaf\xe9\n") << 3;
        QTest::newRow("CRLF") << QByteArray("a\r\n\xe9\r\n") << 2;
        QTest::newRow("one byte among valid ones") << QByteArray("\xc3\xa9\n\xff\n\xc3\xa9") << 2;
        QTest::newRow("after a BOM") << QByteArray("\xef\xbb\xbfx\n\xe9 ") << 2;
        QTest::newRow("cut short") << QByteArray("x\n\xc3") << 2;
    }

    void invalidTextNamesItsLine()
    {
        QFETCH(QByteArray, bytes);
        QFETCH(int, line);
        VERIFY_CONTAINS(outcome(decodeText(bytes, "f")),
                        compose("f:%1: This line has a byte that is not valid UTF-8", line));
    }

    void searchedTextKeepsItsValidCharacters()
    {
        QCOMPARE(decodeLossily("\xc3\xa9\r\n\xff!"), QString::fromUtf16(u"\u00e9\n\ufffd!"));
    }

    void theTrashKeepsFilesAndFoldersOfOneName()
    {
        const QTemporaryDir library;
        const Trash trash(library.path());
        QVERIFY(writeFile(library.filePath("a"), "file"));
        const QString file = trash.put(library.filePath("a")).value();
        QVERIFY(writeFile(library.filePath("a/b"), "in a folder"));
        const QString folder = trash.put(library.filePath("a")).value();
        trash.purge();
        QCOMPARE(readFile(file).value(), "file");
        QCOMPARE(readFile(folder + "/b").value(), "in a folder");
        QVERIFY(Trash::holds(file));
        VERIFY_CONTAINS(outcome(trash.put(library.filePath("a"))), "cannot be moved to the trash");
    }
};

REGISTER_TEST(FilesTest);

} // namespace es::testing

#include "filestest.moc"
