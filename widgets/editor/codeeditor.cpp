#include "codeeditor.h"

#include "core/base/text.h"
#include "widgets/theme/theme.h"

#include <QGuiApplication>
#include <QKeyEvent>
#include <QRegularExpression>

#include <Qsci/qscicommandset.h>
#include <Qsci/qscilexer.h>

namespace es {
namespace {

qsizetype leadingSpace(const QString &line)
{
    return std::ranges::find_if(line, [](QChar letter) { return letter != ' ' && letter != '\t'; })
           - line.begin();
}

} // namespace

CodeEditor::CodeEditor()
{
    setAccessibleName(tr("Editor"));
    setUtf8(true);
    // A dropped file is for the window to open.
    setAcceptDrops(false);
    viewport()->setAcceptDrops(false);
    setFrameStyle(NoFrame);
    setMarginType(BreakpointMargin, SymbolMargin);
    setMarginMarkerMask(BreakpointMargin, 1 << Breakpoint | 1 << ConditionalBreakpoint | 1 << PausedArrow);
    setMarginWidth(BreakpointMargin, 0);
    setMarginType(LineMargin, NumberMargin);
    setMarginMarkerMask(LineMargin, 0);
    setMarginType(MarkMargin, SymbolMargin);
    setMarginMarkerMask(MarkMargin, 1 << ErrorMark | 1 << WarningMark);
    setMarginWidth(MarkMargin, theme::iconSize);
    setCaretLineVisible(true);
    setCaretWidth(2);
    setExtraAscent(1);
    setExtraDescent(2);
    setScrollWidth(1);
    setScrollWidthTracking(true);
    setBraceMatching(SloppyBraceMatch);
    setTabIndents(true);
    setBackspaceUnindents(true);
    setAnnotationDisplay(AnnotationIndented);
    for (const Marker kind : {ErrorMark, WarningMark})
        indicatorDefine(SquiggleIndicator, kind);
    connect(this, &QsciScintillaBase::SCN_CHARADDED, this, &CodeEditor::noteTyping);
    // These keys are the studio's.
    for (const QKeyCombination key :
         {Qt::CTRL | Qt::Key_Slash, Qt::CTRL | Qt::Key_L, Qt::CTRL | Qt::SHIFT | Qt::Key_L,
          Qt::CTRL | Qt::Key_T, Qt::CTRL | Qt::SHIFT | Qt::Key_T, Qt::CTRL | Qt::Key_Plus,
          Qt::CTRL | Qt::Key_Minus}) {
        if (QsciCommand *command = standardCommands()->boundTo(key.toCombined()))
            command->setKey(0);
    }
    standardCommands()
        ->find(QsciCommand::Redo)
        ->setAlternateKey((Qt::CTRL | Qt::SHIFT | Qt::Key_Z).toCombined());
    connect(this, &QsciScintilla::linesChanged, this, &CodeEditor::fitMargin);
    connect(this, &QsciScintilla::cursorPositionChanged, this, [this, last = 0](int line) mutable {
        // Text must not move under a pointer that is selecting it.
        if (std::exchange(last, line) != line && !QGuiApplication::mouseButtons())
            revealIndents();
    });
}

void CodeEditor::revealIndents()
{
    const long scrolled = SendScintilla(SCI_GETXOFFSET);
    const long caret = SendScintilla(SCI_POINTXFROMPOSITION, 0UL, SendScintilla(SCI_GETCURRENTPOS));
    if (scrolled > 0 && caret + scrolled < viewport()->width() - theme::margin)
        SendScintilla(SCI_SETXOFFSET, 0UL);
}

void CodeEditor::setLanguage(const Language &language)
{
    m_language = language;
    const std::unique_ptr<QsciLexer> earlier(lexer());
    setLexer(language.createLexer ? language.createLexer(this) : nullptr);
    restyle();
}

void CodeEditor::adoptHabits(const QString &lineEnd)
{
    static const QRegularExpression firstIndent(R"([:{] *\r?\n(\t| {2,8}(?! )))");
    const QString indent = firstIndent.match(text()).captured(1);
    m_lineEnd = lineEnd;
    setEolMode(lineEnd == "\n" ? EolUnix : lineEnd == "\r" ? EolMac : EolWindows);
    setIndentationsUseTabs(indent == "\t");
    setTabWidth(indent.size() > 1 ? static_cast<int>(indent.size()) : m_language.indentWidth);
}

void CodeEditor::replaceText(const QString &replacement)
{
    const QByteArray before = text().toUtf8();
    const QByteArray after = replacement.toUtf8();
    if (before == after)
        return;
    const qsizetype head = std::ranges::mismatch(before, after).in1 - before.begin();
    const qsizetype tail =
        std::mismatch(before.rbegin(), before.rend() - head, after.rbegin(), after.rend() - head).first
        - before.rbegin();
    int line = 0;
    int index = 0;
    getCursorPosition(&line, &index);
    const int top = firstVisibleLine();
    beginUndoAction();
    replaceBytes(head, before.size() - tail, after.mid(head, after.size() - head - tail));
    endUndoAction();
    setCursorPosition(
        std::min(line, lines() - 1),
        std::min<int>(index, static_cast<int>(withPlainLineEnds(text(line)).section('\n', 0, 0).size())));
    setFirstVisibleLine(top);
}

// Unlike QScintilla's own ways to insert, this leaves the selection alone.
void CodeEditor::replaceBytes(long from, long to, const QByteArray &bytes)
{
    SendScintilla(SCI_SETTARGETRANGE, from, to);
    SendScintilla(SCI_REPLACETARGET, static_cast<uintptr_t>(bytes.size()), bytes.constData());
}

void CodeEditor::goTo(int line, int column)
{
    const int shown = std::clamp(line, 1, lines()) - 1;
    const QString content = withPlainLineEnds(text(shown)).section('\n', 0, 0);
    setCursorPosition(shown, static_cast<int>(std::min<qsizetype>(
                                 column > 0 ? column - 1 : leadingSpace(content), content.size())));
    SendScintilla(SCI_VERTICALCENTRECARET);
    revealIndents();
    setFocus();
}

int CodeEditor::currentLine() const
{
    return static_cast<int>(SendScintilla(SCI_LINEFROMPOSITION, SendScintilla(SCI_GETCURRENTPOS))) + 1;
}

int CodeEditor::currentColumn() const
{
    return static_cast<int>(SendScintilla(SCI_GETCOLUMN, SendScintilla(SCI_GETCURRENTPOS))) + 1;
}

void CodeEditor::toggleComment()
{
    const QString &start = m_language.commentStart;
    const QString end = m_language.commentEnd.isEmpty() ? QString() : ' ' + m_language.commentEnd;
    const auto lineAt = [this](long position) {
        return static_cast<int>(SendScintilla(SCI_LINEFROMPOSITION, position));
    };
    const long from = SendScintilla(SCI_GETSELECTIONSTART);
    std::vector<int> filled;
    for (int line = lineAt(from); line <= lineAt(std::max(from, SendScintilla(SCI_GETSELECTIONEND) - 1));
         ++line) {
        if (!text(line).trimmed().isEmpty())
            filled.push_back(line);
    }
    if (start.isEmpty() || filled.empty())
        return;
    const bool removes = std::ranges::all_of(filled, [&](int line) {
        const QString whole = text(line);
        return whole.mid(leadingSpace(whole)).startsWith(start);
    });
    qsizetype margin = std::numeric_limits<int>::max();
    for (const int line : filled)
        margin = std::min(margin, leadingSpace(text(line)));

    beginUndoAction();
    for (const int line : filled) {
        const QString content = text(line).trimmed();
        const long lineStart = SendScintilla(SCI_POSITIONFROMLINE, line);
        const long lineEnd = SendScintilla(SCI_GETLINEENDPOSITION, line);
        const long mark = lineStart + (removes ? leadingSpace(text(line)) : margin);
        if (removes) {
            const QString inside = content.mid(start.size());
            const qsizetype closing = inside.endsWith(end) ? end.size() : 0;
            // Spaces may follow the comment's end.
            const long contentEnd = mark + content.toUtf8().size();
            replaceBytes(contentEnd - closing, contentEnd, {});
            replaceBytes(mark, mark + start.size() + (inside.chopped(closing).startsWith(' ') ? 1 : 0), {});
        } else {
            replaceBytes(lineEnd, lineEnd, end.toUtf8());
            replaceBytes(mark, mark, start.toUtf8() + ' ');
        }
    }
    endUndoAction();
}

void CodeEditor::keyPressEvent(QKeyEvent *event)
{
    const int key = event->key();
    const bool isEnter =
        (key == Qt::Key_Return || key == Qt::Key_Enter) && !event->modifiers().testFlag(Qt::ControlModifier);
    const bool hadChosen =
        std::exchange(m_hasChosenWord, isListActive() && (key == Qt::Key_Up || key == Qt::Key_Down));
    if (isEnter && !(isListActive() && hadChosen))
        return breakLine();
    if (key == Qt::Key_Space && event->modifiers() == Qt::ControlModifier)
        return complete();
    // Scintilla would type or swallow the character of a shortcut that is not its own. AltGr is not Ctrl on
    // Linux.
    if (event->modifiers().testFlag(Qt::ControlModifier) && !event->text().isEmpty()
        && !standardCommands()->boundTo(event->keyCombination().toCombined()))
        return event->ignore();
    if (key == Qt::Key_Escape && !isListActive())
        emit escaped();
    if (!hasSelectedText() && closesBlock(event->text())) {
        unindent(currentLine() - 1);
        SendScintilla(SCI_LINEEND);
    }
    QsciScintilla::keyPressEvent(event);
}

/// Whether typing this ends the block above, in a line that is still as deep as that block.
bool CodeEditor::closesBlock(const QString &typed) const
{
    static const QRegularExpression branch(R"(\A(else|finally|except\b[^:]*|elif\b[^:\[]*)\z)");
    const int line = currentLine() - 1;
    const QString code = text(line).trimmed();
    const bool closes =
        typed == "}" ? code.isEmpty() : typed == ":" && m_language.name == "Python" && code.contains(branch);
    return closes && line > 0 && indentation(line) >= indentation(line - 1);
}

void CodeEditor::breakLine()
{
    cancelList();
    SendScintilla(SCI_CALLTIPCANCEL);
    const long cursor = SendScintilla(SCI_GETSELECTIONSTART);
    const long start = SendScintilla(SCI_POSITIONFROMLINE, SendScintilla(SCI_LINEFROMPOSITION, cursor));
    const QString before = text(static_cast<int>(start), static_cast<int>(cursor));
    const QString code = before.trimmed();
    QString indent = before.left(leadingSpace(before));
    if (!code.isEmpty() && m_language.blockOpeners.contains(code.back())
        && (m_language.commentStart.isEmpty() || !code.startsWith(m_language.commentStart)))
        indent += indentationsUseTabs() ? QString("\t") : QString(tabWidth(), ' ');
    else if (m_language.name == "Python"
             && code.contains(QRegularExpression(R"(\A(return|raise|pass|break|continue)\b)"))
             && code.count('(') == code.count(')'))
        indent.chop(indentationsUseTabs() ? 1 : tabWidth());
    replaceSelectedText(m_lineEnd + indent);
}

void CodeEditor::changeEvent(QEvent *event)
{
    QsciScintilla::changeEvent(event);
    if (event->type() == QEvent::StyleChange)
        restyle();
}

void CodeEditor::restyle()
{
    const theme::Colors &colors = theme::colors();
    const QFont font = theme::font(theme::Font::Editor);
    if (lexer()) {
        applyTheme(*lexer());
        SendScintilla(SCI_STYLESETBACK, STYLE_DEFAULT, colors.canvas);
    } else {
        setFont(font);
        setPaper(colors.canvas);
        setColor(colors.text);
    }
    setMarginsFont(font);
    setMarginsBackgroundColor(colors.canvas);
    setMarginsForegroundColor(colors.placeholder);
    setCaretForegroundColor(colors.text);
    setCaretLineBackgroundColor(theme::blend(colors.canvas, colors.selection, 0.4));
    setSelectionBackgroundColor(theme::blend(colors.selection, colors.accent, 0.15));
    resetSelectionForegroundColor();
    setMatchedBraceBackgroundColor(colors.selection);
    setMatchedBraceForegroundColor(colors.text);
    setUnmatchedBraceBackgroundColor(colors.canvas);
    setUnmatchedBraceForegroundColor(colors.bad);
    setCallTipsBackgroundColor(colors.control);
    setCallTipsForegroundColor(colors.quiet);
    setCallTipsHighlightColor(colors.accent);
    defineMarkers();
    fitMargin();
    showMarks();
}

void CodeEditor::fitMargin()
{
    setMarginWidth(LineMargin, QString(std::max<qsizetype>(3, QString::number(lines()).size()) + 1, '9'));
}

} // namespace es
