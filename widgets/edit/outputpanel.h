#pragma once

#include "core/studio/studio.h"

#include "problemview.h"

#include "core/edit/projectfiles.h"

namespace es {

class QueryField;

/// The tabs below the editor: problems, the log, the wire, and what was found in the files.
class OutputPanel : public QWidget
{
    Q_OBJECT

public:
    enum Tab { Problems, Log, Wire, Search };
    OutputPanel(Studio &studio, Commands &commands, QWidget *mode, QAction *debugException);

    ProblemView *problems() const { return m_problems; }
    void showTab(Tab tab) { m_tabs->setCurrentIndex(tab); }
    void takeFocus() { m_tabs->setFocus(); }
    void search(const QString &text);

signals:
    void placeChosen(const QString &path, int line, int column);

private:
    QWidget *createLog();
    QWidget *createSearch();
    void runSearch();

    Documents &m_documents;
    OpenTarget &m_openTarget = m_documents.openTarget();
    QTabBar *m_tabs;
    ProblemView *m_problems;
    QueryField *m_query;
    RowTable *m_matches = nullptr;
    std::vector<FoundLine> m_found;
    LatestOnly m_searching{this};
};

} // namespace es
