#include "tests/support/desktop.h"

#include "core/studio/play/browserchoice.h"
#include "widgets/views/pagepicture.h"
#include "widgets/views/pagetree.h"
#include "widgets/views/valuetreemodel.h"

#include <QAbstractItemModelTester>
#include <QWheelEvent>

namespace es::testing {

/// The built-in openapp, in a real Chromium.
class BrowserTest : public QObject
{
    Q_OBJECT

    std::optional<QTemporaryDir> m_folder;
    std::optional<Desktop> m_desktop;

    /// Until nothing is left to send, and the last page is on screen.
    void settle()
    {
        const bool isSettled = waitFor([this] {
            const Turn &turn = m_desktop->studio.play.lastTurn();
            return m_desktop->isReady() && page().goal == m_desktop->read("Goal").section("No task", 0, 0)
                   && m_desktop->read("Page") == compose("Step %1, at %2", turn.step, page().url);
        });
        QVERIFY2(isSettled, qPrintable(m_desktop->read("Page") + m_desktop->read("Reset problem")));
    }

    WebPage page() { return WebPage::of(m_desktop->studio.timeline.shown().observation()); }
    PagePicture *picture() const { return m_desktop->get<PagePicture>("Picture of the page"); }
    PageTree *tree() const { return m_desktop->get<PageTree>("Tree of the page"); }

    int indexOf(const QString &name)
    {
        const WebPage shown = page();
        const auto found = std::ranges::find_if(shown.elements, [&](const PageElement &element) {
            return element.name == name && element.takes != PageElement::Takes::Nothing;
        });
        if (found == shown.elements.end())
            qFatal("The page has no \"%s\"", qPrintable(name));
        return static_cast<int>(found - shown.elements.begin());
    }

    QPoint placeOf(const QString &name) { return picture()->boundsOf(indexOf(name)).center().toPoint(); }
    void clickOn(const QString &name) { QTest::mouseClick(picture(), Qt::LeftButton, {}, placeOf(name)); }

    static void hover(QWidget *widget, const QPoint &place)
    {
        QMouseEvent move(QEvent::MouseMove, place, widget->mapToGlobal(place), Qt::NoButton, {}, {});
        QApplication::sendEvent(widget, &move);
    }

    void goTo(const QString &address)
    {
        Desktop::press(Qt::Key_D, Qt::AltModifier);
        Desktop::type(address);
        Desktop::press(Qt::Key_Return);
        settle();
    }

    QString todo(int index)
    {
        return textOf(m_desktop->studio.timeline.shown().field("/observation/app_state/todo/"
                                                               + std::to_string(index) + "/title"));
    }

    /// The history's captions from step `first` on, without their bids.
    QStringList actions(int first)
    {
        QStringList captions;
        waitFor([&] {
            captions = m_desktop->column("Steps", 1).mid(first);
            return !captions.contains("…");
        });
        return captions.replaceInStrings(QRegularExpression("^(\\w+) \\d+"), "\\1");
    }

    static QStringList changesBelow(const QAbstractItemModel &model, const QModelIndex &parent = {})
    {
        QStringList changes;
        for (int row = 0; row < model.rowCount(parent); ++row) {
            const QModelIndex index = model.index(row, 0, parent);
            if (index.data(ValueTreeModel::ChangedRole).toBool())
                changes << index.data(Qt::AccessibleTextRole).toString() << changesBelow(model, index);
        }
        return changes;
    }

    QStringList appChanges() const
    {
        return changesBelow(*m_desktop->get<QAbstractItemView>("App state")->model()).mid(1);
    }

private slots:
    void init()
    {
        m_folder.emplace();
        m_desktop.emplace(m_folder->path());
        m_desktop->click("OpenApp");
        settle();
    }

    void cleanup() { m_desktop.reset(); }

    void aTaskIsFoundByAWordOfItsName()
    {
        Desktop &desktop = *m_desktop;
        desktop.click("Search");
        desktop.fill("Search tasks", "todo add");
        Desktop::press(Qt::Key_Return);
        WAIT_FOR_EQUAL(desktop.read("Task"), "add_todo");
        WAIT_UNTIL(desktop.isReady() && desktop.read("Goal").endsWith("to the to-do list."));
    }

    void aDemonstrationIsRecordedOnThePictureAndReplays()
    {
        Desktop &desktop = *m_desktop;
        auto *tasks = desktop.get<QComboBox>("Task");
        QTest::keyClicks(tasks, "add_t");
        WAIT_UNTIL(desktop.isReady() && desktop.read("Goal").endsWith("to the to-do list."));
        settle();
        const QString title = desktop.read("Goal").section('"', 1, 1);
        QCOMPARE(desktop.read("Status of the goal"), "Not reached yet");

        clickOn("To-do");
        settle();
        clickOn("New to-do");
        Desktop::type("never sent");
        Desktop::press(Qt::Key_Escape);
        clickOn("New to-do");
        Desktop::type(title);
        clickOn("Add");
        settle();
        QCOMPARE(actions(1), QStringList({"click \"To-do\"", compose("fill \"New to-do\" ← \"%1\"", title),
                                          "click \"Add\""}));
        QCOMPARE(desktop.read("Status of the goal"), "Reached");
        QCOMPARE(desktop.read("Return"), "1.00");
        QCOMPARE(desktop.column("Observation"), QStringList({"url", "task_info"}));

        // As if another machine had drawn them.
        const QString path = m_folder->filePath("elsewhere.jsonl");
        const QByteArray saved = readFile(desktop.studio.play.episode()->path()).value();
        QVERIFY(saved.contains("\"iVBOR") && saved.contains("\"box\":["));
        QVERIFY(writeFile(
            path, QByteArray(saved).replace("\"iVBOR", "\"other").replace("\"box\":[", "\"box\":[1,")));
        desktop.studio.opener.openEpisode(path);
        WAIT_UNTIL(desktop.find("No picture"));
        desktop.clickRow("Steps", 3);
        Desktop::press(Qt::Key_B, Qt::ControlModifier);
        WAIT_UNTIL(desktop.studio.play.isOnShow() && desktop.isReady());
        QCOMPARE(desktop.read("On show"), "(hidden)");
        WAIT_FOR_EQUAL(desktop.read("Return"), "1.00");
    }

    void quickGesturesAllArriveAtTheElementsThatWereSeen()
    {
        goTo("/todo");
        const QString first = todo(0);
        const QString second = todo(1);
        // No event is handled between these, so all are made on one picture. Loading the page anew numbers it
        // anew.
        clickOn("Delete " + first);
        clickOn("To-do");
        clickOn("New to-do");
        Desktop::type("<b>Tea</b>");
        Desktop::press(Qt::Key_Return);
        clickOn("Delete " + second);
        clickOn("Delete " + second);
        WAIT_UNTIL(m_desktop->find("Page problem"));
        settle();
        QCOMPARE(actions(2), QStringList({compose("click \"Delete %1\"", first), "click \"To-do\"",
                                          "fill \"New to-do\" ← \"<b>Tea</b>\"", "send_keys Enter",
                                          compose("click \"Delete %1\"", second)}));
        VERIFY_CONTAINS(m_desktop->read("Page problem"), second + "\" is no longer on the page");
        new QAbstractItemModelTester(m_desktop->get<QAbstractItemView>("App state")->model(),
                                     &m_desktop->window);
        QCOMPARE(appChanges(), QStringList{compose("removed: \"%1\"", second)});

        // On an earlier step, a click continues from the last one.
        const QString third = todo(0);
        m_desktop->clickRow("Steps", 1);
        WAIT_UNTIL(m_desktop->read("Page").startsWith("Step 1,"));
        clickOn(third);
        settle();
        QCOMPARE(m_desktop->read("Step"), "7");
        QCOMPARE(appChanges().size(), 2);
        QCOMPARE(appChanges().first(), compose("0: \"%1\"", third));
        VERIFY_CONTAINS(appChanges().last(), QRegularExpression("^done: \\w+, was \\w+$"));
    }

    void aDoubleClickDoesNotDeleteTheRowThatMovesUp()
    {
        goTo("/todo");
        const QString second = todo(1);
        const QPoint bin = placeOf("Delete " + todo(0));
        QTest::mouseClick(picture(), Qt::LeftButton, {}, bin);
        settle();
        QMouseEvent again(QEvent::MouseButtonDblClick, bin, picture()->mapToGlobal(bin), Qt::LeftButton, {},
                          {});
        QApplication::sendEvent(picture(), &again);
        VERIFY_CONTAINS(m_desktop->read("Page problem"), "is no longer on the page");
        QCOMPARE(todo(0), second);
    }

    void editShowsTheGoalOfAProjectsTask()
    {
        m_desktop->createProject("errands", m_folder->path(), "Browser");
        WAIT_UNTIL(m_desktop->isReady() && m_desktop->read("Goal").endsWith("Mark it as not done."));
        const QString goal = m_desktop->read("Goal");
        m_desktop->click("Edit mode");
        WAIT_FOR_EQUAL(m_desktop->read("Goal of the live episode"), goal);
    }

    void theWheelTheKeysAndTheTreeMakeActions()
    {
        goTo("/calendar/new");
        hover(picture(), placeOf("Title"));
        QCOMPARE(tree()->hovered(), indexOf("Title"));
        tree()->scrollToTop();
        hover(tree()->viewport(), tree()->boundsOf(indexOf("To-do")).center());
        QCOMPARE(picture()->hovered(), indexOf("To-do"));
        QTest::mouseClick(picture(), Qt::RightButton, {}, placeOf("Repeats"));
        QCOMPARE(tree()->selected(), indexOf("Repeats"));

        Desktop::press(Qt::Key_T, Qt::AltModifier);
        Desktop::press(Qt::Key_Return);
        auto *options = m_desktop->get<QMenu>("Options");
        Desktop::pick(options, {"Weekly"});
        options->close();
        settle();
        tree()->select(indexOf("Title"));
        QCOMPARE(picture()->selected(), indexOf("Title"));
        QTest::keyClick(tree(), Qt::Key_Return);
        Desktop::type("Tea");
        Desktop::press(Qt::Key_Tab);
        Desktop::press(Qt::Key_Escape);
        Desktop::press(Qt::Key_I, Qt::AltModifier);
        Desktop::type(" time");
        for (int event = 0; event < 20; ++event) {
            QWheelEvent swipe({}, {}, {0, -4}, {0, -8}, {}, {}, Qt::ScrollUpdate, false);
            QApplication::sendEvent(picture(), &swipe);
        }
        settle();
        QCOMPARE(actions(2), QStringList({"select_option \"Repeats\" ← \"Weekly\"",
                                          "fill \"Title\" ← \"Tea\"", "send_keys \" time\"", "scroll down"}));
        QCOMPARE(page().elements[indexOf("Title")].value, "Tea time");

        m_desktop->get("action_type")->setFocus();
        Desktop::press(Qt::Key_Down);
        auto *examples = m_desktop->get<QMenu>("Examples of action_type");
        Desktop::pick(examples, {"click"});
        examples->close();
        m_desktop->fill("bid", "9999");
        m_desktop->step();
        settle();
        VERIFY_CONTAINS(m_desktop->read("Page problem"), "9999");
    }

    void picturesCanBeTurnedOff()
    {
        m_desktop->click("Reset arguments");
        QCOMPARE(m_desktop->read("screenshot"), "true by default");
        m_desktop->choose("screenshot", "false");
        m_desktop->click("Reset");
        VERIFY_CONTAINS(m_desktop->get("No picture")->accessibleDescription(), "\"screenshot\": true");
        tree()->select(indexOf("Calendar"));
        QTest::keyClick(tree(), Qt::Key_Space);
        settle();
        QCOMPARE(m_desktop->read("Address of the page"), "http://localhost:5001/calendar");
    }

    void aMissingBrowserCanBeChosen()
    {
        m_desktop.reset();
        Settings(m_folder->filePath("settings.ini")).setValue("browser", m_folder->filePath("uninstalled"));
        Desktop &desktop = m_desktop.emplace(m_folder->path(), "openapp");
        VERIFY_CONTAINS(desktop.get("Environment problem")->accessibleDescription(), "apt install chromium");
        QVERIFY(!setChosenBrowser(desktop.settings, m_folder->filePath("settings.ini")));
        desktop.click("Choose the browser…");
        desktop.answer("Browser's program", "");
        settle();
        QCOMPARE(desktop.read("Environment problem"), "(hidden)");
    }
};

REGISTER_TEST(BrowserTest);

} // namespace es::testing

#include "browsertest.moc"
