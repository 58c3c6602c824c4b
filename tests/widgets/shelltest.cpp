#include "tests/support/desktop.h"

#include "widgets/controls/notice.h"

#include <QButtonGroup>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QScrollArea>
#include <QSplitter>
#include <QTcpServer>
#include <QTemporaryDir>

#include <cmath>
#include <ranges>

namespace es::testing {

class ShellTest : public QObject
{
    Q_OBJECT

    std::optional<QTemporaryDir> m_folder;

    static QString mode(const Desktop &desktop)
    {
        for (const char *name : {"Home", "Play", "Edit", "Check", "Evaluate", "Ship"}) {
            if (desktop.get<QAbstractButton>(compose("%1 mode", name))->isChecked())
                return name;
        }
        return {};
    }

    /// As WCAG defines it.
    static double contrast(const QColor &one, const QColor &other)
    {
        const auto luminance = [](const QColor &color) {
            const auto linear = [](double part) {
                return part <= 0.04045 ? part / 12.92 : std::pow((part + 0.055) / 1.055, 2.4);
            };
            return 0.2126 * linear(color.redF()) + 0.7152 * linear(color.greenF())
                   + 0.0722 * linear(color.blueF()) + 0.05;
        };
        return std::max(luminance(one), luminance(other)) / std::min(luminance(one), luminance(other));
    }

private slots:
    void init() { m_folder.emplace(); }

    void emptyModesSayWhatToDo()
    {
        const Desktop desktop(m_folder->path());
        QCOMPARE(desktop.window.windowTitle(), "EnvStudio");
        QCOMPARE(mode(desktop), "Home");
        desktop.click("Ship mode");
        QVERIFY(desktop.find("New project…"));
        desktop.click("Play mode");
        desktop.click("Go to Home");
        QCOMPARE(mode(desktop), "Home");
    }

    void thePaletteFindsAndRunsCommands()
    {
        Desktop desktop(m_folder->path());
        Desktop::press(Qt::Key_K, Qt::ControlModifier);
        Desktop::type("move");
        QVERIFY2(desktop.column("Commands").isEmpty(), "a command that cannot run is not offered");
        Desktop::press(Qt::Key_Escape);

        desktop.runCommand("world play");
        WAIT_UNTIL(desktop.isReady());
        QCOMPARE(desktop.window.windowTitle(), "grid_world – EnvStudio");
        Desktop::press(Qt::Key_1, Qt::ControlModifier);
        desktop.runCommand("move down");
        QCOMPARE(mode(desktop), "Play");
        WAIT_FOR_EQUAL(desktop.read("Step"), "1");
    }

    void bothThemesAreReadable()
    {
        Desktop desktop(m_folder->path());
        for (const bool dark : {true, false}) {
            desktop.runCommand(dark ? "theme dark" : "theme light");
            const theme::Colors &colors = theme::colors();
            QCOMPARE(colors.canvas.lightness() < 128, dark);
            QCOMPARE(desktop.window.grab().toImage().pixelColor(desktop.window.width() / 2, 600),
                     colors.canvas);
            for (const QColor &surface :
                 {colors.canvas, colors.panel, colors.changed, colors.selection, colors.control})
                QVERIFY(contrast(colors.text, surface) >= 7 && contrast(colors.quiet, surface) >= 4.5);
            QVERIFY(contrast(colors.good, colors.goodSurface) >= 4.5
                    && contrast(colors.bad, colors.badSurface) >= 4.5);
        }
    }

    void aNewProjectIsCheckedAsItIsTyped()
    {
        Desktop desktop(m_folder->path());
        desktop.click("New project…");
        Desktop::activate(desktop.get("Name")->window());
        Desktop::type("my maze");
        VERIFY_CONTAINS(desktop.read("New project problem"), "Try my_maze");
        QVERIFY(!desktop.get("Create")->isEnabled());
        desktop.fill("Create in", m_folder->path());
        desktop.choose("Template", "Grid");
        desktop.fill("Name", "my_maze");
        Desktop::press(Qt::Key_Return);
        WAIT_UNTIL(desktop.isReady());
        QCOMPARE(mode(desktop), "Edit");
        QVERIFY(QFile::exists(m_folder->filePath("my_maze/level.yaml")));
    }

    void aProjectIsOpenedFromTheDialog()
    {
        Desktop desktop(m_folder->path());
        desktop.click("Open a project…");
        desktop.chooseFile(TESTS_DIR "/fixtures/format_1");
        WAIT_FOR_EQUAL(desktop.studio.openTarget.title(), "format_1");
    }

    void aTargetThatCannotOpenIsExplainedOnHome()
    {
        const Desktop desktop(m_folder->path(), m_folder->path());
        QCOMPARE(mode(desktop), "Home");
        VERIFY_CONTAINS(desktop.read("Open problem"), "has no openenv.yaml");
    }

    void aServerThatDoesNotAnswerCostsNothing()
    {
        QTcpServer mute;
        QVERIFY(mute.listen(QHostAddress::LocalHost));
        Desktop desktop(m_folder->path(), "grid_world");
        WAIT_UNTIL(desktop.isReady());
        Desktop::press(Qt::Key_L, Qt::ControlModifier);
        Desktop::type(compose("127.0.0.1:%1", mute.serverPort()));
        Desktop::press(Qt::Key_Return);
        VERIFY_CONTAINS(desktop.read("Opening"), "Waiting for http://127.0.0.1");
        desktop.click("Cancel");
        QCOMPARE(desktop.read("Opening"), "(hidden)");

        mute.close();
        Desktop::press(Qt::Key_Return);
        WAIT_UNTIL(desktop.read("Open problem").contains("cannot be reached"));
        QVERIFY(desktop.get("Address")->hasFocus());
        QCOMPARE(desktop.studio.openTarget.title(), "grid_world");
        QVERIFY(desktop.isReady() && desktop.settings.recentTargets().isEmpty());
    }

    void layoutModeAndRecentTargetsSurviveARestart()
    {
        QList<int> sizes;
        {
            Desktop desktop(m_folder->path());
            desktop.createProject("maze", m_folder->path());
            WAIT_UNTIL(desktop.isReady());
            auto *columns = desktop.window.findChild<QSplitter *>("playColumns");
            columns->setSizes({400, 500, 400});
            sizes = columns->sizes();
            desktop.runCommand("theme dark");
            desktop.click("Ship mode");
            QVERIFY(desktop.window.close());
        }
        theme::apply(theme::Scheme::Light);
        Desktop desktop(m_folder->path());
        QCOMPARE(desktop.studio.openTarget.title(), "maze");
        QCOMPARE(mode(desktop), "Ship");
        QVERIFY(theme::colors().canvas.lightness() < 128);
        desktop.click("Play mode");
        WAIT_FOR_EQUAL(desktop.window.findChild<QSplitter *>("playColumns")->sizes().first(), sizes.first());

        desktop.runCommand("play echo");
        desktop.click("Home mode");
        QCOMPARE(desktop.column("Recent"), QStringList{"maze"});
        QTest::mouseClick(desktop.get<QAbstractItemView>("Recent")->viewport(), Qt::LeftButton, {}, {10, 10});
        QCOMPARE(desktop.studio.openTarget.title(), "maze");
    }

    void shipAsksForARegistryAndGivesTheCommand()
    {
        Desktop desktop(m_folder->path());
        desktop.createProject("maze", m_folder->filePath("my projects"));
        desktop.click("Ship mode");
        desktop.openTab("Registry", "Destination");
        desktop.ship();
        VERIFY_CONTAINS(desktop.read("Ship outcome"), "Name the registry");
        QVERIFY(desktop.column("Files to send", 1).contains("level.yaml"));
        Desktop::type("example.org/me");
        desktop.click("Copy as command");
        QCOMPARE(QGuiApplication::clipboard()->text(), compose("envctl push '%1' --registry example.org/me",
                                                               m_folder->filePath("my projects/maze")));
    }

    void shipWithoutDockerSaysHowToGetIt()
    {
        const QByteArray path = qgetenv("PATH");
        const auto restore = qScopeGuard([&] { qputenv("PATH", path); });
        qputenv("PATH", m_folder->path().toUtf8());
        Desktop desktop(m_folder->path());
        desktop.createProject("maze", m_folder->path());
        desktop.click("Ship mode");
        desktop.openTab("Registry", "Destination");
        desktop.fill("Registry", "example.org");
        desktop.ship();
        WAIT_UNTIL(desktop.read("Stages").startsWith("Plan: failed"));
        VERIFY_CONTAINS(desktop.read("Ship outcome"),
                        "Docker is not installed.\nOn Debian, run: sudo apt install docker.io");
    }

    void everyControlHasANameATipAndAKeyboardRoute_data()
    {
        QTest::addColumn<QString>("target");
        for (const QString &target : namesOf(builtIns()) + QStringList{TESTS_DIR "/fixtures/format_1"})
            QTest::newRow(qPrintable(target.section('/', -1))) << target;
    }

    void everyControlHasANameATipAndAKeyboardRoute()
    {
        QFETCH(QString, target);
        Desktop desktop(m_folder->path(), target);
        desktop.window.resize(1280, 720);
        WAIT_UNTIL(desktop.isReady());
        for (const char *name :
             {"Play mode", "Edit mode", "Check mode", "Evaluate mode", "Ship mode", "Home mode"}) {
            desktop.click(name);
            QSet<const QWidget *> reached;
            for (int presses = 0; presses < 60; ++presses) {
                Desktop::press(Qt::Key_Tab);
                reached.insert(QApplication::focusWidget());
            }
            for (const QWidget *widget : desktop.window.findChildren<QWidget *>()) {
                const bool isControl = widget->inherits("QPushButton") || widget->inherits("QLineEdit")
                                       || widget->inherits("QComboBox");
                if (!widget->isVisible() || !widget->isEnabled()
                    || !(isControl || widget->inherits("QTreeView")))
                    continue;
                const QByteArray which =
                    widget->metaObject()->className() + (' ' + widget->accessibleName()).toUtf8();
                QVERIFY2(!widget->accessibleName().isEmpty() && (!isControl || !widget->toolTip().isEmpty()),
                         which);
                // Tab reaches one button of a group, and the arrows the others.
                const auto *button = qobject_cast<const QPushButton *>(widget);
                QVERIFY2(
                    reached.contains(button && button->group() ? button->group()->checkedButton() : widget),
                    which);
            }
            const QSize needed = desktop.window.minimumSizeHint();
            QVERIFY(needed.width() <= 1280 && needed.height() <= 660);
            // A panel does not scroll sideways, so what is wider is cut off.
            for (const QScrollArea *panel : desktop.window.findChildren<QScrollArea *>())
                WAIT_UNTIL(!panel->isVisible() || panel->widget()->width() <= panel->viewport()->width());
        }
    }

    void enterPressesTheButtonThatHasTheKeyboard()
    {
        const Desktop desktop(m_folder->path());
        desktop.get("Play mode")->setFocus();
        Desktop::press(Qt::Key_Return);
        QCOMPARE(mode(desktop), "Play");
        desktop.get("Go to Home")->setFocus();
        Desktop::press(Qt::Key_Return);
        QCOMPARE(mode(desktop), "Home");
    }

    void theKeyboardFollowsTheModeAndStaysInIt()
    {
        Desktop desktop(m_folder->path());
        desktop.createProject("maze", m_folder->path());
        WAIT_UNTIL(desktop.isReady());
        const auto isIn = [](const char *className) {
            const QWidget *widget = QApplication::focusWidget();
            while (widget && !widget->inherits(className))
                widget = widget->parentWidget();
            return widget != nullptr;
        };
        for (const auto &[key, className] :
             {std::pair(Qt::Key_3, "es::EditMode"), std::pair(Qt::Key_4, "es::CheckMode"),
              std::pair(Qt::Key_5, "es::EvalMode"), std::pair(Qt::Key_6, "es::ShipMode")}) {
            desktop.get("Home mode")->setFocus();
            Desktop::press(key, Qt::ControlModifier);
            QVERIFY2(isIn(className), className);
        }
        QApplication::focusWidget()->parentWidget()->setEnabled(false);
        WAIT_UNTIL(isIn("es::ShipMode"));
    }

    void aListShowsThatItHasTheKeyboard()
    {
        const Desktop desktop(m_folder->path(), "grid_world");
        desktop.click("Check mode");
        auto *list = desktop.get<QAbstractItemView>("Checks");
        const auto edge = [list] {
            const QImage image = list->grab().toImage();
            return image.pixelColor(0, image.height() / 2);
        };
        list->setFocus();
        WAIT_FOR_EQUAL(edge(), theme::colors().accent);
        desktop.get("Check seed")->setFocus();
        QVERIFY(edge() != theme::colors().accent);
    }

    void aCheckBoxStandsOutTickedOrNot()
    {
        const Desktop desktop(m_folder->path());
        desktop.runCommand("theme dark");
        for (const bool isTicked : {false, true}) {
            QCheckBox box;
            box.setChecked(isTicked);
            box.adjustSize();
            const QImage image = box.grab().toImage();
            const QColor outline = isTicked ? theme::colors().accent : theme::colors().quiet;
            QVERIFY(contrast(outline, theme::colors().panel) >= 3);
            QVERIFY(std::ranges::any_of(std::views::iota(0, image.width()), [&](int x) {
                return image.pixelColor(x, image.height() / 2) == outline;
            }));
        }
    }

    void aNoticeThatIsCutShortHasTheRestInItsTip()
    {
        Notice notice("Cautions");
        notice.display(ui::Tone::Warning, "First.", QString(600, 'a') + "\n<Last>");
        VERIFY_CONTAINS(notice.toolTip(), "&lt;Last&gt;");
        notice.display(ui::Tone::Warning, "First.", QString(600, 'a'));
        QCOMPARE(notice.toolTip(), "");
    }

    void aDropDownEndsALongTextWithAnEllipsis()
    {
        const auto pictureOf = [](const QString &text) {
            const std::unique_ptr<QComboBox> box(ui::comboBox("Policy", "Who plays"));
            box->addItem(text);
            box->setFixedSize(120, 30);
            return box->grab().toImage();
        };
        const QString text(40, 'M');
        const QImage whole = pictureOf(text);
        const QFontMetrics metrics(QApplication::font());
        bool isElided = false;
        for (qsizetype kept = 1; !isElided && metrics.horizontalAdvance(text.left(kept) + "…") < 90; ++kept)
            isElided = pictureOf(text.left(kept) + "…") == whole;
        QVERIFY(isElided);
    }

    void theBarsSayWhatRunsAndWhatCannot()
    {
        Desktop desktop(m_folder->path());
        desktop.click("Play mode");
        QCOMPARE(desktop.get<QPushButton>("Ship")->property("look").toString(), "");
        desktop.studio.opener.open("grid_world");
        WAIT_UNTIL(desktop.isReady());
        Desktop::press(Qt::Key_T, Qt::ControlModifier);
        VERIFY_CONTAINS(desktop.read("Announcement"), "Only a project has tests");

        desktop.click("Evaluate mode");
        desktop.get<QLineEdit>("Episodes")->setFocus();
        Desktop::press(Qt::Key_A, Qt::ControlModifier);
        Desktop::type("100000");
        Desktop::press(Qt::Key_F9);
        WAIT_FOR_EQUAL(desktop.read("Evaluation"), "Evaluating…");
        Desktop::press(Qt::Key_Period, Qt::ControlModifier);
        WAIT_FOR_EQUAL(desktop.read("Evaluation"), "(hidden)");
    }
};

REGISTER_TEST(ShellTest);

} // namespace es::testing

#include "shelltest.moc"
