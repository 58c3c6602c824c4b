#include "breakpointgutter.h"

#include "widgets/controls/dialogs.h"

namespace es {

BreakpointGutter::BreakpointGutter(CodeEditor &editor, Document &document, DebugModel &debug)
    : QObject(&editor), m_editor(editor), m_document(document), m_debug(debug)
{
    editor.showBreakpointMargin();
    connect(&editor, &CodeEditor::marginClicked, this, [this](int, int line) { toggle(line + 1); });
    connect(&editor, &CodeEditor::marginRightClicked, this,
            [this](int, int line) { askForCondition(line + 1); });
    connect(&editor, &CodeEditor::textChanged, this, [this] {
        if (!m_shown.empty())
            m_following.start();
    });
    connect(&document, &Document::textReplaced, this, &BreakpointGutter::followReplacement);
    connect(&m_breakpoints, &Breakpoints::changed, this, &BreakpointGutter::showBreakpoints);
    ui::connectEach(&debug, this, &BreakpointGutter::showPausedLine, &DebugModel::changed,
                    &DebugModel::frameChanged);
    showBreakpoints();
    showPausedLine();
}

void BreakpointGutter::toggle(int line)
{
    m_breakpoints.toggle(m_document.path(), line);
}

void BreakpointGutter::askForCondition(int line)
{
    ui::askForText(m_editor.window(),
                   {tr("Breakpoint on line %1").arg(line),
                    tr("It stops only if this Python expression is true. Left empty, it always stops."),
                    tr("Condition"), m_breakpoints.of(m_document.path()).value(line),
                    tr("Set the breakpoint")},
                   [&breakpoints = m_breakpoints, path = m_document.path(), line](const QString &condition) {
                       breakpoints.setCondition(path, line, condition);
                       return Result<>();
                   });
}

void BreakpointGutter::showBreakpoints()
{
    for (const Shown &shown : std::exchange(m_shown, {}))
        m_editor.markerDeleteHandle(shown.marker);
    const Breakpoints::Lines lines = m_breakpoints.of(m_document.path());
    for (auto each = lines.begin(); each != lines.end(); ++each) {
        const int kind = each->isEmpty() ? CodeEditor::Breakpoint : CodeEditor::ConditionalBreakpoint;
        m_shown.push_back(
            {m_editor.markerAdd(each.key() - 1, kind), each.key(), m_editor.text(each.key() - 1).trimmed()});
    }
}

void BreakpointGutter::showPausedLine()
{
    const DebugRun::Frame *frame = m_debug.frame();
    m_editor.setPausedLine(frame && isSameFile(frame->path, m_document.path()) ? frame->line : 0);
}

void BreakpointGutter::followEdit()
{
    const Breakpoints::Lines before = m_breakpoints.of(m_document.path());
    Breakpoints::Lines lines;
    for (Shown &shown : m_shown) {
        if (const int index = m_editor.markerLine(shown.marker); index >= 0) {
            lines[index + 1] = before.value(shown.line);
            shown.code = m_editor.text(index).trimmed();
        }
    }
    m_breakpoints.set(m_document.path(), lines);
}

/// The editor would gather the markers of all replaced lines on the first, so each looks for its code
/// instead.
void BreakpointGutter::followReplacement()
{
    m_following.stop();
    const Breakpoints::Lines before = m_breakpoints.of(m_document.path());
    Breakpoints::Lines lines;
    for (const Shown &shown : m_shown) {
        std::optional<int> nearest;
        for (int line = 1; line <= m_editor.lines(); ++line) {
            if (m_editor.text(line - 1).trimmed() == shown.code
                && (!nearest || std::abs(line - shown.line) < std::abs(*nearest - shown.line)))
                nearest = line;
        }
        lines[nearest.value_or(std::min(shown.line, m_editor.lines()))] = before.value(shown.line);
    }
    m_breakpoints.set(m_document.path(), lines);
    showBreakpoints();
}

} // namespace es
