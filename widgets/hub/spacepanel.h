#pragma once

#include "core/studio/home/spacebrowser.h"
#include "core/studio/target/opener.h"
#include "widgets/controls/commands.h"
#include "widgets/controls/notice.h"
#include "widgets/controls/rowtable.h"

namespace es {

/// Searches the Hub's Spaces, and plays, copies or manages one. The Hub is not contacted until the user asks.
class SpacePanel : public QWidget
{
    Q_OBJECT

public:
    /// `home` is where its commands work.
    SpacePanel(SpaceBrowser &browser, Opener &opener, Commands &commands, QWidget *home);

    /// Starts a search and takes the focus.
    void browse();

private:
    enum Column { Id, Description, Status, Likes };

    void addCommands(Commands &commands, QWidget *home);
    QLayout *createActionRow();
    QString cellText(int row, int column) const;
    const SpaceInfo *chosen() const;
    void search();
    void listOwners();
    void refresh();
    void askForFork(const SpaceInfo &space);
    void showLog(const SpaceInfo &space, LogStream::Kind kind);
    void hideLog();

    Opener &m_opener;
    UserContext &m_user = m_opener.openTarget().user();
    SpaceBrowser &m_browser;
    QLineEdit *m_words;
    QComboBox *m_owner;
    RowTable *m_table;
    QWidget *m_logPage;
    QLabel *m_logTitle;
    QPlainTextEdit *m_log;
    Notice *m_notice;
    QPushButton *m_cancel;
    QPushButton *m_manage = nullptr;
    /// For any Space: play, run the image, download, fork, and its page and status.
    QList<QAction *> m_actions;
    QList<QAction *> m_ownerActions;
};

} // namespace es
