#include "tests/support/testing.h"

#include "core/project/levelfile.h"

#include <QStringEncoder>

namespace es::testing {

class LevelFileTest : public QObject
{
    Q_OBJECT

    static QString summary(const Result<grid::Level> &level)
    {
        if (!level)
            return outcome(level);
        QString text = compose("%1x%2 slip %3 limit %4 starts %5:", level->rows, level->columns, level->slip,
                               level->maxSteps, level->starts.size());
        for (const grid::Tile &tile : level->tiles)
            text += compose(" %1%2", QChar(choices(tile.kind)[static_cast<std::size_t>(tile.kind)][0]),
                            tile.reward);
        return text;
    }

    static QString square(int rows, int columns)
    {
        return "map: |\n" + ("  S" + QString(columns - 1, '.') + '\n').repeated(rows);
    }

private slots:
    void readsAsPeopleSaveIt_data()
    {
        const QString clean = "# café\nversion: 1\nmap: |\n  So#\n  ~éG\nrewards:\n  step: -0.5\ntiles:\n  "
                              "é: {kind: wall}\nslip: 0.1\nmax_steps: 9\n";
        const auto with = [&](const char *from, const char *to) {
            return QString(clean).replace(from, to).toUtf8();
        };
        const auto encoded = [&](QStringConverter::Encoding encoding) {
            return QByteArray(QStringEncoder(encoding, QStringConverter::Flag::WriteBom)(clean));
        };
        QTest::addColumn<QByteArray>("bytes");
        QTest::newRow("clean") << clean.toUtf8();
        QTest::newRow("BOM") << encoded(QStringConverter::Utf8);
        QTest::newRow("UTF-16") << encoded(QStringConverter::Utf16LE);
        QTest::newRow("UTF-16 big-endian") << encoded(QStringConverter::Utf16BE);
        QTest::newRow("CRLF") << with("\n", "\r\n");
        QTest::newRow("CR") << with("\n", "\r");
        QTest::newRow("trailing space") << with("\n", "  \n");
        QTest::newRow("no-break spaces") << with(" ", "\u00a0");
        QTest::newRow("blank lines") << with("\n", "\n\n");
        QTest::newRow("no last newline") << clean.trimmed().toUtf8();
        QTest::newRow("upper case") << clean.toUpper().toUtf8();
        QTest::newRow("lower case") << clean.toLower().toUtf8();
        QTest::newRow("typeset minus") << with("-0.5", "−0.5");
        QTest::newRow("quoted number") << with("9", "'9'");
        QTest::newRow("no version") << with("version: 1\n", "");
        QTest::newRow("rows as a list") << with("|\n  So#\n  ~éG", "\n  - 'So#'\n  - '~éG'");
    }

    void readsAsPeopleSaveIt()
    {
        QFETCH(QByteArray, bytes);
        QCOMPARE(summary(parseLevel(decodeText(bytes, "f").value(), "f")),
                 "2x3 slip 0.1 limit 9 starts 1: f-0.5 p0.5 w-0.5 h-1 w-0.5 g1");
    }

    void namesTheLineAndTheCause_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("expected");
        const auto row = [](const QString &text, const char *expected) {
            QTest::newRow(expected) << text << expected;
        };
        row("", "f:1: The file is empty");
        row("- a", "f:1: The file should hold keys");
        row("version: 1", "f:1: The level has no map");
        row("slip: 0\nmap: |\n  ..G\n", "f:2: The map has no start");
        row("map: |\n  S..\n\n  ..\n", "f:4: This row has 2 cells, but the first has 3");
        row("map: |\n  S..\n  .?.\n", "f:3: The map has the unknown symbol \"?\" at column 2");
        row("map: |\n  S . G\n", "f:2: The map has a space at column 2");
        row("map:\n  - S.G\n  - #..\n", "f:3: This row of the map is empty");
        row("map: SG\nmax_step: 3", "f:2: \"max_step\" is not a known key here. Did you mean \"max_steps\"?");
        row("map: SG\nmax_steps: -3", "f:2: max_steps should be a whole number");
        row("map: SG\nslip: 20", "f:2: slip is a probability from 0 to 1, not 20");
        row("map: SG\nrewards:\n  goal: 1,500", "f:3: goal should be a number, not \"1,500\"");
        row("map: SG\nrewards:\n  goal: .nan", "f:3: goal should be a number, not \".nan\"");
        row("map: SG\nrewards: 3", "f:2: rewards should be a map");
        row("map: SG\nslip: 0\nslip: 1", "f:3: \"slip\" is given twice");
        row("map: SG\nslip: 0\nSlip: 1", "f:3: \"Slip\" is given twice");
        row("map: SG\ntiles:\n  ab: {kind: wall}", "f:3: \"ab\" cannot be a tile's symbol");
        row("map: SG\ntiles:\n  x: {kind: lava}", "f:3: The tile \"x\" has no known kind");
        row("map: SG\nrewards:\n\tgoal: 1", "Indent with spaces");
        row("```yaml\nmap: SG\n```\n", "Remove the lines of ```");
        row("map:\n  S.G\n  #..\n", "f:1: The map needs a |");
        row("version: 2\nportals: []",
            "f:1: The file has format version 2, and this EnvStudio reads only up to 1");
        row("map: " + QString(128, '[') + QString(128, ']'), "nested deeper than the limit of 128 levels");
        row("map: " + QString(50'000, '['), "nested deeper than the limit of 128");
        row("map: &a [*a]", "nested deeper than the limit");
        QString bomb = "a0: &a0 [x, x]\n";
        for (int level = 1; level < 60; ++level)
            bomb += compose("a%1: &a%1 [*a%2, *a%2]\n", level, level - 1);
        row(bomb, "expands to more than the limit of 100000 values");
    }

    void namesTheLineAndTheCause()
    {
        QFETCH(QString, text);
        QFETCH(QString, expected);
        VERIFY_CONTAINS(outcome(parseLevel(text, "f")), expected);
    }

    void limitsTheMap()
    {
        QCOMPARE(outcome(parseLevel(square(512, 512), "f")), "ok");
        VERIFY_CONTAINS(outcome(parseLevel(square(513, 2), "f")),
                        "f:514: The map is larger than the limit of 512 × 512");
        VERIFY_CONTAINS(outcome(parseLevel(square(2, 513), "f")), "limit of 512 × 512");
    }
};

REGISTER_TEST(LevelFileTest);

} // namespace es::testing

#include "levelfiletest.moc"
