#pragma once

#include "filepage.h"

#include "core/studio/workspace.h"
#include "widgets/controls/commands.h"
#include "widgets/editor/diskwatch.h"

#include <QSet>
#include <QStackedWidget>

namespace es {

class FindBar;

/// The open files of the workspace's project or level, as tabs.
class EditorArea : public QWidget
{
    Q_OBJECT

public:
    EditorArea(Workspace &workspace, Commands &commands, QWidget *mode);
    ~EditorArea() override;

    /// Closes every tab, leaving unsaved text in its draft, and opens those that `owner` had, with theirs.
    void setOwner(const QString &owner);
    /// With a line, the cursor goes there.
    void open(const QString &path, int line = 0, int column = 0);
    void takeFocus();
    void followRename(const QString &from, const QString &to);
    /// Closes what was at or below `path`, unless it has changes.
    void followRemoval(const QString &path);

    /// Null if nothing is open.
    FilePage *current() const;
    /// By path.
    QMap<QString, QString> unsavedTexts() const;
    /// The files of `owner` whose unsaved text is in a draft.
    QStringList draftedFiles(const QString &owner) const;
    /// The owners with such files that were left since the window opened.
    QStringList ownersLeftUnsaved() const;
    /// The files' names, for a sentence.
    static QString listed(const QStringList &paths);
    /// If one cannot be saved, it is shown.
    bool saveAll();
    void discardAll();
    /// Such as "Line 23, column 13".
    QString position() const;

signals:
    /// Empty if none is.
    void fileShown(const QString &path);
    /// position() may have changed.
    void moved();

private:
    void addCommands(Commands &commands, QWidget *mode);
    FilePage *page(int index) const;
    std::vector<FilePage *> pages() const;
    FilePage *addPage(const QString &path);
    void askToClose(FilePage *closing);
    void close(FilePage *closing);
    void goToLine();
    void showTitles();
    void showMarks();
    void showCurrent();
    void remember();

    Workspace &m_workspace;
    /// Listing them takes over those that closed windows have left.
    mutable Drafts m_drafts;
    DiskWatch m_disk;
    QString m_owner;
    QSet<QString> m_leftOwners;
    QString m_shownPath;
    QTabBar *m_tabs;
    QStackedWidget *m_pages;
    QWidget *m_empty;
    FindBar *m_find;
    Notice *m_notice;
    /// They need a file that can be edited.
    QList<QAction *> m_textActions;
    bool m_isSavingAll = false;
};

} // namespace es
