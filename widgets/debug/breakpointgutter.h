#pragma once

#include "core/studio/debug/debugmodel.h"
#include "widgets/editor/codeeditor.h"

namespace es {

/// Shows a Python file's breakpoints and paused line in its editor, and keeps them on their lines as the text
/// changes.
class BreakpointGutter : public QObject
{
    Q_OBJECT

public:
    BreakpointGutter(CodeEditor &editor, Document &document, DebugModel &debug);

    void toggle(int line);
    void askForCondition(int line);

private:
    struct Shown
    {
        int marker;
        int line;
        QString code;
    };

    void showBreakpoints();
    void showPausedLine();
    void followEdit();
    void followReplacement();

    CodeEditor &m_editor;
    Document &m_document;
    DebugModel &m_debug;
    Breakpoints &m_breakpoints = m_debug.breakpoints();
    std::vector<Shown> m_shown;
    Delay m_following{this, &BreakpointGutter::followEdit};
};

} // namespace es
