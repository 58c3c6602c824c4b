#pragma once

#include "core/studio/play/pageplay.h"
#include "core/studio/target/opentarget.h"
#include "widgets/controls/commands.h"

namespace es {

class ViewDeck;

/// Makes the deck's web page playable, with commands that are on offer while it is on show.
class PageCommands : public QObject
{
    Q_OBJECT

public:
    /// `reset` is triggered after the user chooses a browser, if one was missing.
    PageCommands(PagePlay &play, OpenTarget &openTarget, ViewDeck &deck, Commands &commands, QWidget *mode,
                 QAction *reset);

    /// Checked while the page is enlarged to fill Play.
    QAction *enlargeAction() const { return m_enlarge; }
    QAction *chooseBrowserAction() const { return m_chooseBrowser; }

private:
    void askForBrowser(QWidget *parent, QAction *reset);
    void refresh();

    OpenTarget &m_openTarget;
    ViewDeck &m_deck;
    PagePlay &m_play;
    QAction *m_enlarge = nullptr;
    QAction *m_chooseBrowser = nullptr;
    QList<QAction *> m_forLooking;
    QList<QAction *> m_forActing;
};

} // namespace es
