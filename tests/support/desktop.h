#pragma once

#include "testing.h"

#include "widgets/shell/mainwindow.h"

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QApplication>
#include <QLineEdit>

namespace es::testing {

/// The real window, put together as main() does it, and used as a person would: by keys and clicks on
/// what is visible, found by the name that a screen reader gives it.
class Desktop
{
public:
    explicit Desktop(const QString &settingsFolder, const QString &target = {})
        : settings(settingsFolder + "/settings.ini")
    {
        window.start(target);
        window.show();
        activate(&window);
    }

    static void activate(QWidget *topLevel)
    {
        // Tests run with no window manager to do this.
        std::ignore = QTest::qWaitForWindowExposed(topLevel, patience);
        topLevel->activateWindow();
        std::ignore = QTest::qWaitForWindowActive(topLevel, patience);
    }

    template<typename Widget = QWidget>
    Widget *find(const QString &name) const
    {
        for (Widget *widget : window.findChildren<Widget *>()) {
            if (widget->isVisible() && widget->accessibleName() == name)
                return widget;
        }
        return nullptr;
    }

    /// Ends the program if there is no such widget, since the test cannot go on.
    template<typename Widget = QWidget>
    Widget *get(const QString &name) const
    {
        if (!QTest::qWaitFor([&] { return find<Widget>(name) != nullptr; }, patience))
            qFatal("Nothing visible is named \"%s\"", qPrintable(name));
        return find<Widget>(name);
    }

    /// A label's text, or the description of anything else; "(hidden)" if it is not on screen.
    QString read(const QString &name) const
    {
        if (const auto *label = find<QLabel>(name))
            return label->text();
        return find(name) ? find(name)->accessibleDescription() : "(hidden)";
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
    static void type(const QString &text) { QTest::keyClicks(focused(), text); }

    void fill(const QString &name, const QString &text) const
    {
        QTest::mouseClick(get<QLineEdit>(name), Qt::LeftButton);
        press(Qt::Key_A, Qt::ControlModifier);
        press(Qt::Key_Delete);
        type(text);
    }

    void runCommand(const QString &words) const
    {
        press(Qt::Key_K, Qt::ControlModifier);
        type(words);
        press(Qt::Key_Return);
    }

    void createProject(const QString &name, const QString &parentFolder)
    {
        press(Qt::Key_N, Qt::ControlModifier);
        activate(get<QLineEdit>("Name")->window());
        type(name);
        fill("Create in", parentFolder);
        click("Create");
        activate(&window);
    }

    bool isReady()
    {
        return !workspace.pendingTarget() && workspace.status() == Workspace::Status::Running
               && !workspace.play().isBusy();
    }

    Settings settings;
    ThemeSwitch themes{settings};
    Workspace workspace{settings, builtIns(), 0};
    ShipSession shipping{workspace};
    MainWindow window{workspace, shipping, themes};

private:
    static QWidget *focused()
    {
        return QApplication::focusWidget() ? QApplication::focusWidget() : QApplication::activeWindow();
    }
};

} // namespace es::testing
