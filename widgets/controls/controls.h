#pragma once

#include "filedialogs.h"
#include "taborder.h"

#include "connecteach.h"

#include "widgets/theme/theme.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>
#include <QTreeView>

#include <functional>

/// The studio's standard controls. None of them reads its text as markup. Each `name` is what a screen
/// reader says, and how tests find the control.
namespace es::ui {

enum class Tone { Normal, Quiet, Good, Warning, Bad };
const char *toneName(Tone tone);

/// An item's Tone as an int, for views that went through styleRows(). Unlike a colour, it follows the theme.
inline constexpr int ToneRole = Qt::UserRole + 100;

/// Sets a property that the theme's style sheet selects on, and restyles the widget.
void setStyleProperty(QWidget *widget, const char *property, const QVariant &value);
/// `surface` is "canvas", "panel", "card", "rail", "bar", "status", "popup", "nested", "footer" or a tone's
/// name.
void setSurface(QWidget *widget, const char *surface);
void setTone(QLabel *label, Tone tone);
/// Sets the text, and hides the label if that is empty.
void showText(QLabel *label, const QString &text);
/// Puts `text` on the clipboard.
void copyText(const QString &text);

/// Escapes text from outside for a tooltip, which Qt reads as markup whatever the widget's text format.
QString plainToolTip(const QString &text);
/// Escapes "&", which marks a mnemonic on a button or in a menu.
QString withoutMnemonic(QString text);
/// A path or `file:line` without the part that names the project.
QString placeWithin(const QString &place, const QString &folder);
void describe(QWidget *widget, const QString &name, const QString &toolTip);

QLabel *label(const QString &text = {}, Tone tone = Tone::Normal, theme::Font font = theme::Font::Body);
/// A label that wraps, and can be made as narrow as its panel.
QLabel *paragraph(const QString &text = {}, Tone tone = Tone::Quiet, theme::Font font = theme::Font::Body);
QLabel *heading(const QString &text);

/// A click does not move the focus, so that the arrow keys keep playing.
QPushButton *button(const QString &text, const QString &toolTip, const char *look = nullptr);
/// Triggers `action`, and follows its state.
QPushButton *button(QAction *action, const QString &text = {}, const char *look = nullptr);
/// Like button(), but hides whenever `action` becomes disabled.
QPushButton *buttonWhileEnabled(QAction *action, const QString &text = {});
/// Changes a button's text and its accessible name.
void setCaption(QPushButton *button, const QString &text);
/// Puts the arrow before the name of a button with the look "disclosure".
void showUnfolded(QPushButton *button, bool isUnfolded);

/// The button opens a menu, which `fill` rebuilds each time.
QPushButton *menuButton(const QString &text, const QString &toolTip, std::function<void(QMenu &)> fill);

QLineEdit *lineEdit(const QString &name, const QString &placeholder, const QString &toolTip);
QCheckBox *checkBox(const QString &text, const QString &toolTip);
QComboBox *comboBox(const QString &name, const QString &toolTip);
QTabBar *tabBar(const QString &name, const QStringList &tabs);
QPlainTextEdit *textView(const QString &name,
                         QPlainTextEdit::LineWrapMode wrapping = QPlainTextEdit::WidgetWidth);
QSplitter *splitter(const QString &name, Qt::Orientation orientation,
                    std::initializer_list<QWidget *> parts = {});
/// A stack that shows the page of the current tab.
QStackedWidget *tabPages(QTabBar *tabs, std::initializer_list<QWidget *> pages);

/// A widget, a layout or a space, for add().
struct LayoutItem
{
    LayoutItem(QWidget *child) : widget(child) {}
    LayoutItem(QLayout *child) : layout(child) {}
    LayoutItem(int size, int share) : stretch(share), space(size) {}

    QWidget *widget = nullptr;
    QLayout *layout = nullptr;
    int stretch = 0;
    Qt::Alignment alignment = {};
    /// The size of an item that is only a space. 0 takes whatever room is left.
    int space = 0;
};
LayoutItem spacing(int size = theme::gap);
LayoutItem stretch(int share = 0);
LayoutItem growing(LayoutItem item, int share = 1);
LayoutItem aligned(LayoutItem item, Qt::Alignment alignment);
void add(QBoxLayout *layout, std::initializer_list<LayoutItem> items);

/// Gives `widget` a column layout with no margin, for a part of a panel.
QVBoxLayout *column(QWidget *widget, int spacing = theme::gap);
/// The margins of a panel that is short of height.
inline constexpr QMargins shallowMargins(theme::margin, theme::gap, theme::margin, theme::gap);
/// Puts `widget` on `surface`, and gives it a column layout.
QVBoxLayout *panel(QWidget *widget, const char *surface, const QMargins &margins = QMargins() + theme::margin,
                   int spacing = theme::gap);
/// Puts `content` on a panel that scrolls when the window is too short.
QWidget *scrollingPanel(QWidget *content);
/// Lays out choices, result and detail. The middle column takes any extra width.
QSplitter *threeColumns(const QString &name, QWidget *left, QWidget *middle, QWidget *right, int sideWidth);
/// Makes `widget` a panel with `tabs` on top. Each has a page, and tools that show beside the tabs.
void layOutTabs(QWidget *widget, QTabBar *tabs,
                std::initializer_list<std::pair<QWidget *, QWidget *>> pagesAndTools);
/// Fills a mode that has nothing to show, and says what to do next.
QWidget *emptyState(const QString &title, const QString &advice, std::initializer_list<QWidget *> waysOn);
QHBoxLayout *row(std::initializer_list<QWidget *> widgets);
/// A row that leaves any extra width empty, on the right.
QHBoxLayout *leftRow(std::initializer_list<QWidget *> widgets);
/// A page's tools for layOutTabs(), aligned right.
QWidget *tabTools(std::initializer_list<QWidget *> widgets);
void clearLayout(QLayout *layout);
/// Gives any item view its name, and rows in the theme's style.
void styleItems(QAbstractItemView *view, const QString &name);
/// Makes `view` a flat list of rows in the theme's style.
void styleRows(QTreeView *view, const QString &name);

} // namespace es::ui
