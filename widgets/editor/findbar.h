#pragma once

#include "codeeditor.h"
#include "queryfield.h"

#include <QPointer>

namespace es {

/// Finds and replaces in one editor.
class FindBar : public QWidget
{
    Q_OBJECT

public:
    FindBar();

    /// `editor` may be null.
    void setEditor(CodeEditor *editor);
    void open(bool withReplace);
    /// `direction` is 1 or -1, and 0 looks from the start of the selection.
    void find(int direction);

protected:
    void keyPressEvent(QKeyEvent *event) override;
    bool focusNextPrevChild(bool next) override;

private:
    void replaceOne();
    void replaceAll();

    QPointer<CodeEditor> m_editor;
    QueryField *m_query;
    QLabel *m_count;
    QLineEdit *m_replacement;
    QWidget *m_replaceRow;
};

} // namespace es
