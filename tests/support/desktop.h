#pragma once

#include "testing.h"

#include "widgets/shell/mainwindow.h"

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QApplication>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QMenuBar>
#include <QPlainTextEdit>
#include <QPointer>
#include <QPushButton>
#include <QTabBar>
#include <QTextEdit>

namespace es::testing {

/// The real window, put together as main() does it, and used as a person would: by keys and clicks on
/// what is visible, found by the name that a screen reader gives it.
class Desktop
{
public:
    explicit Desktop(const QString &settingsFolder, const QString &target = {})
        : settings(settingsFolder + "/settings.ini"), episodeFolder(settingsFolder + "/episodes")
    {
        window.start(target);
        window.show();
        activate(&window);
    }

    /// A wait that fails names only its condition, so this tells what the window said instead.
    ~Desktop()
    {
        if (!QTest::currentTestFailed())
            return;
        for (const QWidget *widget : window.findChildren<QWidget *>()) {
            if (widget->isVisible() && !widget->accessibleDescription().isEmpty())
                qInfo() << widget->accessibleName() << widget->accessibleDescription();
        }
    }

    static void activate(QWidget *topLevel)
    {
        // Tests run with no window manager to do this.
        std::ignore = QTest::qWaitForWindowExposed(topLevel, timeout);
        topLevel->activateWindow();
        // To qWaitForWindowActive(), a dialog is active while its parent still has the keyboard.
        std::ignore = topLevel->parentWidget()
                          ? waitFor([&] { return QApplication::activeWindow() == topLevel; })
                          : QTest::qWaitForWindowActive(topLevel, timeout);
    }

    template<typename Widget = QWidget>
    Widget *find(const QString &name) const
    {
        return firstOf<Widget>(visibleNamed(name));
    }

    /// Ends the program if there is no such widget, since the test cannot go on.
    template<typename Widget = QWidget>
    Widget *get(const QString &name) const
    {
        if (!waitFor([&] { return find<Widget>(name) != nullptr; }))
            qFatal("Nothing visible is named \"%s\"", qPrintable(name));
        return find<Widget>(name);
    }

    /// The text of a label or editor, or the description of anything else; "(hidden)" if it is not on screen.
    QString read(const QString &name) const
    {
        const QWidgetList named = visibleNamed(name);
        if (const auto *label = firstOf<QLabel>(named))
            return label->text();
        if (const auto *line = firstOf<QLineEdit>(named))
            return line->displayText();
        if (const auto *list = firstOf<QComboBox>(named))
            return list->currentText();
        if (const auto *box = firstOf<QPlainTextEdit>(named))
            return box->toPlainText();
        if (const auto *page = firstOf<QTextEdit>(named))
            return page->toPlainText().simplified();
        return named.isEmpty() ? "(hidden)" : named.first()->accessibleDescription();
    }

    QStringList column(const QString &view, int column = 0, int role = Qt::DisplayRole) const
    {
        const QAbstractItemModel *model = get<QAbstractItemView>(view)->model();
        QStringList cells;
        for (int row = 0; row < model->rowCount(); ++row)
            cells.append(model->index(row, column).data(role).toString());
        return cells;
    }

    void click(const QString &name) const { QTest::mouseClick(get<QAbstractButton>(name), Qt::LeftButton); }

    static void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {})
    {
        QTest::keyClick(focused(), key, modifiers);
    }
    static void type(const QString &text)
    {
        for (const QChar letter : text)
            QTest::keyClicks(focused(), letter);
    }

    void fill(const QString &name, const QString &text) const
    {
        get(name)->setFocus();
        press(Qt::Key_A, Qt::ControlModifier);
        press(Qt::Key_Delete);
        type(text);
    }

    void choose(const QString &list, const QString &item) const
    {
        auto *box = get<QComboBox>(list);
        box->setCurrentIndex(box->findText(item));
    }

    void clickRow(const QString &view, int row, Qt::KeyboardModifiers modifiers = {}) const
    {
        auto *table = get<QAbstractItemView>(view);
        table->scrollTo(table->model()->index(row, 0));
        QTest::mouseClick(table->viewport(), Qt::LeftButton, modifiers,
                          table->visualRect(table->model()->index(row, 0)).center());
    }

    QStringList tabs(const QString &bar = "View") const
    {
        QStringList titles;
        for (int index = 0; index < get<QTabBar>(bar)->count(); ++index)
            titles.append(get<QTabBar>(bar)->tabText(index));
        return titles;
    }

    void openTab(const QString &title, const QString &bar = "View") const
    {
        auto *tabBar = get<QTabBar>(bar);
        QCoreApplication::processEvents();
        QTest::mouseClick(tabBar, Qt::LeftButton, {},
                          tabBar->tabRect(static_cast<int>(tabs(bar).indexOf(title))).center());
    }

    /// Follows `path` through the menu of a button. Clicking would wait for the menu in a loop of its own.
    void pick(const QString &button, const QStringList &path) const
    {
        QMenu *menu = get<QPushButton>(button)->menu();
        emit menu->aboutToShow();
        pick(menu, path);
    }

    static void pick(const QMenu *menu, const QStringList &path)
    {
        const QList<QAction *> actions = menu->actions();
        const auto found = std::ranges::find(
            actions, path.first(), [](const QAction *action) { return action->text().section('\t', 0, 0); });
        if (found == actions.end())
            qFatal("The menu has no \"%s\"", qPrintable(path.first()));
        if (path.size() > 1)
            pick(QMenu::menuInAction(*found), path.mid(1));
        else
            (*found)->trigger();
    }

    /// Answers the file dialog that is opening.
    void chooseFile(const QString &path)
    {
        std::ignore = QTest::qWaitFor([] { return QApplication::activeModalWidget() != nullptr; }, timeout);
        activate(QApplication::activeModalWidget());
        // Not by keys, which a busy machine may lose.
        QApplication::activeModalWidget()->findChild<QLineEdit *>("fileNameEdit")->setText(path);
        QTest::keyClick(QApplication::activeModalWidget(), Qt::Key_Return);
        activate(&window);
    }

    void unfoldJson() const
    {
        if (!find("Action as JSON") && find<QAbstractButton>("JSON"))
            click("JSON");
    }

    /// Sends the action, and waits for its answer.
    void step(const QString &json = {})
    {
        if (!json.isEmpty()) {
            unfoldJson();
            fill("Action as JSON", json);
        }
        press(Qt::Key_Return, Qt::ControlModifier);
        std::ignore = QTest::qWaitFor([this] { return !studio.play.isBusy(); }, timeout);
    }

    QString shown(const FieldPath &path) { return jsonText(studio.timeline.shown().field(path)); }

    void runCommand(const QString &words) const
    {
        press(Qt::Key_K, Qt::ControlModifier);
        type(words);
        press(Qt::Key_Return);
    }

    void createProject(const QString &name, const QString &parentFolder, const QString &kind = "Grid")
    {
        press(Qt::Key_N, Qt::ControlModifier);
        activate(get<QLineEdit>("Name")->window());
        type(name);
        fill("Create in", parentFolder);
        choose("Template", kind);
        click("Create");
        activate(&window);
        click("Play mode");
    }

    /// Clicks the top bar's button, or on the Ship screen the form's own.
    void ship() const
    {
        for (const char *name : {"Ship", "Ship to the Space", "Build and push", "Build"}) {
            if (find<QAbstractButton>(name))
                return click(name);
        }
        qFatal("No button ships");
    }

    /// Follows `path` through the menu bar.
    void pickFromMenuBar(const QStringList &path) const
    {
        for (const QAction *title : window.menuBar()->actions()) {
            if (title->text().remove('&') != path.first())
                continue;
            QMenu *menu = QMenu::menuInAction(title);
            emit menu->aboutToShow();
            return pick(menu, path.mid(1));
        }
        qFatal("There is no menu \"%s\"", qPrintable(path.first()));
    }

    void goToFile(const QString &name) const
    {
        press(Qt::Key_P, Qt::ControlModifier);
        type(name);
        press(Qt::Key_Return);
    }

    /// Fills the one field of the dialog that is opening, and accepts it.
    void answer(const QString &field, const QString &text)
    {
        activate(get(field)->window());
        fill(field, text);
        press(Qt::Key_Return);
        activate(&window);
    }

    /// Clicks that button of the question that is opening, and gives the question's text.
    QString reply(const QString &button)
    {
        std::ignore = waitFor([] { return QApplication::activeModalWidget() != nullptr; });
        const QPointer dialog(QApplication::activeModalWidget());
        if (!dialog)
            qFatal("No question has the answer \"%s\"", qPrintable(button));
        activate(dialog);
        QString text;
        for (const QLabel *label : dialog->findChildren<QLabel *>())
            text += label->text() + '\n';
        const QList<QAbstractButton *> answers = dialog->findChildren<QAbstractButton *>();
        const auto found = std::ranges::find(answers, button, &QAbstractButton::accessibleName);
        if (found == answers.end())
            qFatal("The question has no answer \"%s\"", qPrintable(button));
        QTest::mouseClick(*found, Qt::LeftButton);
        std::ignore = waitFor([&] { return !dialog || !dialog->isVisible(); });
        activate(&window);
        return text;
    }

    bool isReady()
    {
        return !studio.opener.pendingTarget() && studio.openTarget.status() == OpenTarget::Status::Running
               && !studio.play.isBusy();
    }

    Settings settings;
    const QString episodeFolder;
    ThemeSwitch themes{settings};
    Studio studio{settings, builtIns(), 0, episodeFolder};
    MainWindow window{studio, themes};

private:
    QWidgetList visibleNamed(const QString &name) const
    {
        QWidgetList widgets = window.findChildren<QWidget *>();
        widgets.removeIf(
            [&](const QWidget *widget) { return !widget->isVisible() || widget->accessibleName() != name; });
        return widgets;
    }

    template<typename Widget>
    static Widget *firstOf(const QWidgetList &widgets)
    {
        for (QWidget *widget : widgets) {
            if (auto *found = dynamic_cast<Widget *>(widget))
                return found;
        }
        return nullptr;
    }

    static QWidget *focused()
    {
        return QApplication::focusWidget() ? QApplication::focusWidget() : QApplication::activeWindow();
    }
};

} // namespace es::testing
