#pragma once

#include "core/studio/edit/document.h"
#include "widgets/controls/notice.h"
#include "widgets/editor/codeeditor.h"

namespace es {

/// What a tab shows: the file's text, a form or picture of it where there is one, and what has happened to
/// it.
class FilePage : public QWidget
{
    Q_OBJECT

public:
    /// Creates the form or picture view of the text. Its accessible name is the title of its tab.
    using CreateView = std::function<QWidget *(CodeEditor &)>;

    /// The document must outlive the page.
    FilePage(Document &file, const CreateView &createView);
    ~FilePage() override { m_file.setEditor({}); }

    Document &file() { return m_file; }
    /// Null if the file cannot be edited.
    CodeEditor *editor() const { return m_file.unreadable() ? nullptr : m_editor; }
    /// Brings the text into view, beside the other view if that is on show.
    void revealText();
    void switchView();
    void takeFocus();
    /// Focuses the buttons that are offered after a failed save.
    void focusRemedies();

private:
    enum Views { Other, Text, Both };

    QPushButton *offer(const QString &text, const QString &toolTip, std::function<void()> run);
    void showViews();
    void refresh();

    Document &m_file;
    CodeEditor *m_editor;
    QWidget *m_other;
    QTabBar *m_views = nullptr;
    QSplitter *m_columns;
    Notice *m_notice;
    QPushButton *m_takeTheirs;
    QPushButton *m_keepMine;
    QPushButton *m_toUtf8;
    QPushButton *m_saveCopy;
    QPushButton *m_openElsewhere;
};

} // namespace es
