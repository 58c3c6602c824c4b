#pragma once

#include "core/studio/edit/editorproblems.h"
#include "widgets/controls/commands.h"
#include "widgets/controls/notice.h"
#include "widgets/controls/rowtable.h"

namespace es {

/// Lists the problems, with the current one's traceback. A problem or a traceback line opens its place.
class ProblemView : public QWidget
{
    Q_OBJECT

public:
    ProblemView(EditorProblems &problems, TestEpisodes &tests, Commands &commands, QWidget *mode,
                QAction *debugException);

    /// The buttons for an exception or a changed test episode, for the owner to place in its header.
    QWidget *tools() const { return m_tools; }
    void openLatestError();

signals:
    void placeChosen(const QString &path, int line);
    void comparisonWanted(const es::SharedEpisode &left, const es::SharedEpisode &right);
    void announced(const QString &message);

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    /// Null if no problem is selected.
    const ProblemList::Entry *current() const;
    QString folder() const;
    QString text(int row, int column) const;
    void list();
    void showCurrent();
    void scrollToCause();
    void openCurrent();
    void openDetailLine();
    void accept();

    EditorProblems &m_problems;
    TestEpisodes &m_tests;
    OpenTarget &m_openTarget = m_tests.openTarget();
    RowTable *m_table;
    QPlainTextEdit *m_details;
    /// The same lines as m_details shows, but with full paths.
    QString m_fullDetails;
    QAction *m_show;
    QAction *m_accept;
    QPushButton *m_debug;
    QWidget *m_tools;
};

} // namespace es
