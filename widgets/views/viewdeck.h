#pragma once

#include "viewtable.h"

#include "core/base/task.h"
#include "widgets/controls/controls.h"

#include <QStackedWidget>

namespace es {

/// Adds the views that a field can be given, with the present one ticked.
void addViewChoices(QMenu &menu, Timeline &timeline, const FieldPath &path);

/// The views of a timeline's turn under tabs: the best one, unless the user has opened another.
class ViewDeck : public QStackedWidget
{
    Q_OBJECT

public:
    static constexpr int mostTabs = 5;

    /// The second pane opens on the second best view.
    explicit ViewDeck(Timeline &timeline, Preferences::Pane pane = Preferences::Pane::First);

    /// The tabs and the menu, for the owner to place.
    QWidget *header() const { return m_header; }
    /// Shown while there is no turn.
    void setWaitingText(const QString &text) { m_waiting->setText(text); }

    void openTab(int index);
    void openMenu() { m_menu->showMenu(); }
    bool hasBoardStyle() const;
    void editBoardStyle();
    /// Asks the user for a file, and saves a picture of the view there.
    void savePicture();
    /// Asks the user for a file, and saves the view at every turn there, as a GIF.
    void saveAnimation();
    void zoom(double factor);
    /// Adds commands to the end of the menu.
    void addToMenu(const QList<QAction *> &actions) { m_menuActions += actions; }

signals:
    void cellPicked(const es::PickedCell &cell, bool steps);
    void idPicked(const es::Json &id, bool steps);
    void chessMovePicked(const QString &move);
    void announced(const QString &message);
    /// Emitted before the view shows its first turn.
    void viewMade(es::TurnView *view);

protected:
    void resizeEvent(QResizeEvent *event) override;

private:
    void refresh();
    void showTabs();
    void fillMenu(QMenu &menu);
    TurnView *widgetFor(const std::string &kind);

    Timeline &m_timeline;
    const Preferences::Pane m_pane;
    QTabBar *m_tabs;
    QPushButton *m_menu;
    QWidget *m_header;
    QLabel *m_waiting;
    std::map<ViewMaker, TurnView *> m_widgets;
    std::vector<View> m_views;
    std::vector<View> m_tabbed;
    View m_view;
    QList<QAction *> m_menuActions;
    TaskSlot m_saving{this};
};

} // namespace es
