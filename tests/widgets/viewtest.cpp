#include "tests/support/zoodesktop.h"

#include "widgets/views/boardview.h"
#include "widgets/views/gridview.h"
#include "widgets/views/imageview.h"
#include "widgets/views/mapview.h"
#include "widgets/views/plot.h"

#include <QAbstractItemModelTester>
#include <QTcpServer>

namespace es::testing {

class ViewTest : public QObject, public ZooDesktop
{
    Q_OBJECT

    QColor colorOfCell(int row, int column) const
    {
        auto *board = m_desktop->get<BoardView>("Board");
        const QRectF cell = board->cellRect(row, column);
        return board->grab().toImage().pixelColor(
            (cell.topLeft() + QPointF(0.2, 0.2) * cell.width()).toPoint());
    }

    static bool holdsColor(const QImage &image, QRgb color)
    {
        const QImage plain = image.convertToFormat(QImage::Format_RGB32);
        const auto *pixels = reinterpret_cast<const QRgb *>(plain.constBits());
        return std::count(pixels, pixels + plain.sizeInBytes() / 4, color) > 0;
    }

private slots:
    void init() { m_folder.emplace(); }
    void cleanup() { m_desktop.reset(); }

    void boardsAreDrawnFromRowsListsAndText()
    {
        open("nested_board").step(R"({"column":3})");
        QCOMPARE(m_desktop->tabs(), QStringList({"board", "Summary", "JSON"}));
        QCOMPARE(colorOfCell(2, 3), usualCellColor("1"));
        QCOMPARE(colorOfCell(2, 2), theme::colors().floor);

        open("flat_board").step(R"({"x":4,"y":1})");
        QCOMPARE(m_desktop->read("Board"), "3 rows and 5 columns");
        QCOMPARE(colorOfCell(1, 4), usualCellColor("4"));

        QCOMPARE(open("text_board").read("Board"), "4 rows and 5 columns");
        QCOMPARE(colorOfCell(2, 2), theme::colors().wall);
    }

    void aChosenViewAndItsStyleAreKept()
    {
        Desktop &desktop = open("text_board");
        desktop.pick("More", {"Show a field as", "cells", "Board"});
        desktop.pick("More", {"Show a field as", "picture", "Code"});
        desktop.openTab("cells");
        desktop.pick("More", {"Size, axes and colours…"});
        Desktop::activate(desktop.get("Columns")->window());
        desktop.fill("Columns", "2");
        desktop.choose("Row 0 is", "at the bottom");
        desktop.fill("Colour of 2", "orange");
        desktop.fill("Symbol of 2", "*");
        desktop.click("Done");

        QCOMPARE(open("text_board").tabs(), QStringList({"cells", "Summary", "picture", "JSON"}));
        QCOMPARE(m_desktop->read("Board"), "3 rows and 2 columns");
        QCOMPARE(colorOfCell(0, 1), QColor("orange"));
        QCOMPARE(
            m_desktop->studio.timeline.preferences().boardStyle("/observation/cells").looks.at("2").symbol,
            "*");
        m_desktop->pick("More", {"Show a field as", "cells", "No view"});
        QVERIFY(!m_desktop->tabs().contains("cells"));
    }

    void aPositionGetsCellsOrATrack()
    {
        Desktop &desktop = open("position");
        for (const Qt::Key key : {Qt::Key_Down, Qt::Key_Down, Qt::Key_Right})
            Desktop::press(key);
        WAIT_FOR_EQUAL(desktop.read("Map"), "5 rows and 7 columns. agent: (2, 1). goal: (3, 6).");
        QVERIFY(desktop.get<MapView>("Map")->scene().firstIsRow);

        open("track").step();
        m_desktop->step();
        WAIT_FOR_EQUAL(m_desktop->read("Map"), "agent: (1, -5).");
        QCOMPARE(m_desktop->get<MapView>("Map")->scene().trail.size(), 2U);
    }

    void imagesAreDecoded()
    {
        Desktop &desktop = open("images");
        WAIT_FOR_EQUAL(desktop.read("Image"), "32 × 16");
        desktop.step();
        WAIT_UNTIL(holdsColor(desktop.get("Image")->grab().toImage(), qRgb(255, 0, 0)));
        desktop.openTab("visual_observations");
        WAIT_FOR_EQUAL(desktop.read("Image"), "8 × 8, 4 × 2");

        open("pixels");
        WAIT_FOR_EQUAL(m_desktop->read("Image"), "12 × 10");
        QCOMPARE(m_desktop->get<ImageView>("Image")->images()[0].pixelColor(11, 2), QColor(110, 20, 0));
        m_desktop->openTab("screen");
        WAIT_FOR_EQUAL(m_desktop->read("Image"), "3 × 2");
    }

    void textsAreSetAsWhatTheyAre()
    {
        open("chat").step(R"({"note":"hello"})");
        QCOMPARE(m_desktop->read("Page"), "user Say <b>something</b> assistant hello");
        open("terminal").step(R"({"command":"ls"})");
        QCOMPARE(m_desktop->read("Page"), "input ls stdout green stderr broke exit code 3");

        QCOMPARE(open("prose").tabs(), QStringList({"Summary", "problem", "reference_code", "html", "JSON"}));
        VERIFY_CONTAINS(m_desktop->read("Overview"),
                        "problem Task Write fast code. x = 1 reference_code def add");
        m_desktop->openTab("problem");
        QVERIFY(m_desktop->get<QTextEdit>("Page")->document()->find("fast").charFormat().fontWeight()
                >= QFont::Bold);
    }

    void nothingThatAnEnvironmentSendsIsFetched()
    {
        QTcpServer witness;
        QVERIFY(witness.listen(QHostAddress::LocalHost));
        QImage marker(40, 40, QImage::Format_RGB32);
        marker.fill(qRgb(255, 0, 255));
        const QString file = m_folder->filePath("marker.png");
        QVERIFY(marker.save(file));
        const QString url = compose("http://127.0.0.1:%1/a.png", witness.serverPort());
        const QString note =
            compose("![a](%1) ![b](file://%1) ![c](%2) [link](%2) <img src='%1'><script src='%2'></script>",
                    file, url);

        Desktop &desktop = open("prose");
        desktop.step(jsonText({{"note", note.toStdString()}}));
        for (const QString &tab : desktop.tabs()) {
            desktop.openTab(tab);
            QVERIFY2(!holdsColor(desktop.window.grab().toImage(), qRgb(255, 0, 255)), qPrintable(tab));
        }
        desktop.openTab("problem");
        VERIFY_CONTAINS(desktop.read("Page"), "link <img src=");
        const QString markup = desktop.get<QTextEdit>("Page")->toHtml();
        QVERIFY2(!markup.contains("<img") && !markup.contains("<a "), qPrintable(markup));
        QVERIFY(!witness.hasPendingConnections());
    }

    void vectorsArePlottedAndRecordsListed()
    {
        QCOMPARE(open("vectors").read("Plot"), "info_state: 12 points");
        m_desktop->openTab("joints");
        QCOMPARE(m_desktop->read("Plot"), "angle: 2 points, speed: 3 points");

        VERIFY_CONTAINS(open("records").read("Overview"),
                        "results (part of 300 records) title rank Page 0 0");
        m_desktop->openTab("results");
        new QAbstractItemModelTester(m_desktop->get<QAbstractItemView>("Records")->model(),
                                     &m_desktop->window);
        QCOMPARE(m_desktop->column("Records").last(), "Page 299");
    }

    void aPlotWithNoRoomPrintsNoWarning()
    {
        QTest::failOnWarning(QRegularExpression("QPainter"));
        QWidget panel;
        auto *plot = new CurvePlot("Curve");
        plot->setParent(&panel);
        panel.setFixedSize(200, 100);
        panel.show();
        QVERIFY(QTest::qWaitForWindowExposed(&panel));
        plot->setCurves({{"cash", {0, 1}, {2, 3}}});
        plot->resize(200, 0);
        QCoreApplication::processEvents();
        QVERIFY(!plot->findChild<QWidget *>()->size().isEmpty());
    }

    void anyNumberCanBePinned()
    {
        Desktop &desktop = open("vectors");
        desktop.step();
        desktop.pick("Pin", {"state.step_count"});
        auto *tree = desktop.get<QAbstractItemView>("Observation");
        tree->setCurrentIndex(tree->model()->index(2, 0));
        QTest::keyClick(tree, Qt::Key_Return);
        Desktop::pick(qobject_cast<QMenu *>(QApplication::activePopupWidget()), {"Pin to the plot"});
        QApplication::activePopupWidget()->close();
        Desktop::activate(&desktop.window);
        desktop.step();
        QCOMPARE(desktop.read("Reward plot"), "state.step_count: 3 points, cash: 3 points");
        QCOMPARE(desktop.studio.timeline.numbers("/observation/cash"), std::vector({100.0, 101.0, 104.0}));

        open("vectors").click("Unpin cash");
        QCOMPARE(m_desktop->read("Reward plot"), "state.step_count: 1 point");
    }

    void aViewIsSavedAsPng()
    {
        open("nested_board").step(R"({"column":0})");
        m_desktop->runCommand("export png");
        m_desktop->chooseFile(m_folder->filePath("board"));
        WAIT_UNTIL(m_desktop->read("Announcement").startsWith("Saved"));
        const QImage saved(m_folder->filePath("board.png"));
        QCOMPARE(saved.size(), m_desktop->get("Board")->size());
        QVERIFY(holdsColor(saved, usualCellColor("1").rgb()));
    }
};

REGISTER_TEST(ViewTest);

} // namespace es::testing

#include "viewtest.moc"
