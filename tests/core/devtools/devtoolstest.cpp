#include "tests/support/testing.h"

#include "core/devtools/messagestream.h"
#include "core/devtools/pythontool.h"
#include "core/devtools/textedits.h"
#include "core/studio/target/gitclone.h"

namespace es::testing {

class DevToolsTest : public QObject
{
    Q_OBJECT

    static Json edit(int line, int from, int endLine, int to, const char *text)
    {
        return {
            {"range", {{"start", TextPlace{line, from}.toJson()}, {"end", TextPlace{endLine, to}.toJson()}}},
            {"newText", text}};
    }

private slots:
    void aMessageIsTakenOnlyOnceItIsWhole()
    {
        const QByteArray stream =
            "Content-Type: x\r\ncontent-length: 8\r\n\r\n[\"\xc3\xa9\",1]Content-Length: 2\r\n\r\n{}";
        QByteArray unread;
        QStringList taken;
        for (const char byte : stream) {
            if (const std::optional<Json> message = takeFramedMessage(unread += byte).value())
                taken << jsonText(*message);
        }
        QCOMPARE(taken, QStringList({"[\"é\",1]", "{}"}));
        QVERIFY(unread.isEmpty());
    }

    void aMessageHasALimitAndNeedsItsLength()
    {
        const auto read = [](QByteArray bytes) { return outcome(takeFramedMessage(bytes)); };
        const auto headOf = [](qint64 length) {
            return QByteArray("Content-Length: " + QByteArray::number(length) + "\r\n\r\n");
        };
        QCOMPARE(read(headOf(MessageStream::longestMessage)), "ok");
        VERIFY_CONTAINS(read(headOf(MessageStream::longestMessage + 1)), "larger than 64 MiB");
        VERIFY_CONTAINS(read("Traceback\r\n\r\n"), "no Content-Length");
        VERIFY_CONTAINS(read(QByteArray(2000, 'x')), "no Content-Length");
    }

    void editsCountUtf16AndKeepLineEnds()
    {
        const Json edits =
            Json::array({edit(2, 1, 2, 2, "B"), edit(1, 4, 1, 5, "A"), edit(9, 1, 9, 1, "!"),
                         edit(2, 99, 3, 1, "1"), edit(3, 2, 3, 2, "2"), edit(3, 2, 3, 2, "3")});
        QCOMPARE(withTextEdits("😀 a\r\nb\rc\n", edits), "😀 A\r\nB1c23\n!");
    }

    void theToolsAreThoseThatTheTestsInstall()
    {
        const QString listed = readText(TESTS_DIR "/../packaging/dependencies.txt").value();
        for (const PythonTool &tool : {debugpyTool, tyTool, ruffTool, pytestTool})
            QVERIFY2(listed.contains(compose(" %1==%2\n", tool.name, tool.version)), tool.name);
    }

    void gitAddresses_data()
    {
        QTest::addColumn<QString>("typed");
        QTest::addColumn<QString>("read");
        QTest::newRow("plain") << " https://example.org/a/b.git/ " << "https://example.org/a/b.git||";
        QTest::newRow("ssh") << "git@example.org:a/b.git" << "git@example.org:a/b.git||";
        QTest::newRow("folder") << "https://example.org/a/b/tree/main/envs/my%20env?tab=x"
                                << "https://example.org/a/b|main|envs/my env";
        QTest::newRow("gitlab") << "https://example.org/a/c/b/-/tree/v1" << "https://example.org/a/c/b|v1|";
        QTest::newRow("option") << "--upload-pack=touch" << "This is not the URL of a Git repository.";
        QTest::newRow("helper") << "ext::sh -c true" << "This is not the URL of a Git repository.";
        QTest::newRow("token") << "https://me:sesame@example.org/a/b"
                               << "The URL has a password or token in it.";
    }

    void gitAddresses()
    {
        QFETCH(QString, typed);
        const Result<GitAddress> address = GitAddress::parse(typed);
        QTEST(address ? QStringList({address->url, address->branch, address->folder}).join('|')
                      : address.error().message,
              "read");
    }
};

REGISTER_TEST(DevToolsTest);

} // namespace es::testing

#include "devtoolstest.moc"
