#pragma once

#include "filepage.h"

#include "core/studio/studio.h"
#include "widgets/controls/commands.h"

#include <QStackedWidget>

namespace es {

class FindBar;

/// The open documents, as tabs.
class EditorArea : public QWidget
{
    Q_OBJECT

public:
    EditorArea(Studio &studio, Commands &commands, QWidget *mode);

    /// If `line` is given, the cursor moves there.
    void open(const QString &path, int line = 0, int column = 0);
    void takeFocus();

    /// Null if nothing is open.
    FilePage *current() const;
    /// Joins the files' names for use in a sentence.
    static QString listed(const QStringList &paths);
    /// Such as "Line 23, column 13".
    QString position() const;

signals:
    /// `path` is empty if no file is shown.
    void fileShown(const QString &path);
    /// position() may have changed.
    void moved();
    void announced(const QString &message);
    /// The window calls `start` once it has asked about unsaved files.
    void startWanted(const QString &title, const std::function<void()> &start);

private:
    void addCommands(Commands &commands, QWidget *mode);
    void addPythonCommands(Commands &commands, QWidget *mode);
    FilePage::CreateView viewFor(Document &document);
    FilePage *page(int index) const;
    std::vector<FilePage *> pages() const;
    void addPage(Document &document);
    void removePage(int index);
    void askToClose(FilePage *closing);
    void goToLine();
    void showTitles();
    void showMarks();
    void showCurrent();

    Studio &m_studio;
    Documents &m_documents = m_studio.documents;
    QString m_shownPath;
    QTabBar *m_tabs;
    QStackedWidget *m_pages;
    QWidget *m_empty;
    FindBar *m_find;
    Notice *m_notice;
    /// The actions that need an editable file.
    QList<QAction *> m_textActions;
    /// The actions that need a Python file.
    QList<QAction *> m_pythonActions;
};

} // namespace es
