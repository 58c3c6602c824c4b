#pragma once

#include "turnview.h"

#include "core/studio/play/pageplay.h"

class QLabel;
class QLineEdit;
class QMenu;
class QPushButton;

namespace es {

class Notice;
class PageField;
class PagePicture;
class PageTree;

/// A web page with its goal, address and tree.
class WebPageView : public TurnView
{
    Q_OBJECT

public:
    explicit WebPageView(Timeline &timeline);

    /// Until this is called, the view is read-only.
    void makePlayable(PagePlay &play, QAction *enlarge);
    void display(const View &view) override;

    void focusAddress();
    void focusPicture();
    void focusTree();
    void toggleOutlines();

private:
    QLayout *createGoalRow();
    QWidget *createBody();
    void connectParts();
    void showPage(const Turn &turn, std::shared_ptr<const WebPage> page, const QImage &image);
    void showGoal();
    void listTabs(QMenu &menu);
    bool canAct() const;
    /// `origin` is the picture or the tree, whichever the person used.
    void actOn(int index, QWidget *origin);
    QRect placeOf(int index) const;
    void offerOptions(int index);

    PagePlay *m_play = nullptr;
    std::shared_ptr<const WebPage> m_page;
    SeenElement m_clicked;
    /// The result of the turn that is shown or being read.
    SharedJson m_result;
    /// A step whose page is yet to be shown, and must not take away the notice of a dropped gesture.
    qint64 m_droppedAt = -1;
    QLabel *m_status;
    QLabel *m_goal;
    QLineEdit *m_address;
    QPushButton *m_tabs;
    QPushButton *m_outlines;
    QLayout *m_toolbar;
    PagePicture *m_picture;
    PageTree *m_tree;
    PageField *m_field = nullptr;
    Notice *m_noPicture;
    Notice *m_problem;
};

} // namespace es
