#pragma once

#include "core/ship/snippets.h"
#include "widgets/controls/controls.h"

namespace es {

/// The client code for what was shipped, a tab for each way of reaching it. Hidden while there is none.
class SnippetView : public QWidget
{
    Q_OBJECT

public:
    explicit SnippetView(QAction *copy);

    void setSnippets(std::vector<Snippet> snippets);
    QString code() const { return m_code->toPlainText(); }

private:
    std::vector<Snippet> m_snippets;
    QTabBar *m_tabs;
    QPlainTextEdit *m_code;
};

} // namespace es
