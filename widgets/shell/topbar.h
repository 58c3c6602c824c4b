#pragma once

#include "core/studio/target/opener.h"
#include "widgets/controls/controls.h"

#include <QMenu>

namespace es {

/// The open target with its status and URL, the way to the command palette, and Ship.
class TopBar : public QWidget
{
    Q_OBJECT

public:
    struct Actions
    {
        QList<QAction *> fromCode;
        QAction *palette;
        QAction *ship;
        /// Listed in the target's menu, below the targets.
        QList<QAction *> inMenu;
    };

    TopBar(Opener &opener, const Actions &actions);

    /// The Ship screen has a button of its own.
    void setOffersShip(bool offers) { m_ship->setVisible(offers); }

private:
    void fillMenu(const QList<QAction *> &extra);
    void refresh();

    Opener &m_opener;
    OpenTarget &m_openTarget = m_opener.openTarget();
    QPushButton *m_target;
    QMenu *m_menu;
    QLabel *m_kind;
    QLabel *m_status;
    QLabel *m_url;
    QPushButton *m_fromCode;
    QPushButton *m_ship;
};

} // namespace es
