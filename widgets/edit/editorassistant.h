#pragma once

#include "core/studio/edit/codeassist.h"
#include "widgets/editor/codeeditor.h"

namespace es {

/// Connects one editor to the language server, and shows what is wrong under the pointer.
class EditorAssistant : public QObject
{
    Q_OBJECT

public:
    EditorAssistant(CodeEditor &editor, Document &document, CodeAssist &assist);

    void describeAtCursor();
    void goToDefinition();
    void askForName();
    void format();

signals:
    void placeFound(const QString &path, int line, int column);
    void announced(const QString &message);

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    void describe(TextPlace place, const std::function<void(const QString &)> &show);
    bool complete();
    void followCall(QChar letter);
    void announce(const Result<QString> &outcome);

    CodeEditor &m_editor;
    Document &m_document;
    CodeAssist &m_assist;
    TaskSlot m_completing{this};
    TaskSlot m_describing{this};
    TaskSlot m_commanded{this};
};

} // namespace es
