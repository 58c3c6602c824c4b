#include "codeeditor.h"

#include "core/base/text.h"
#include "widgets/theme/icons.h"

#include <QPainter>

#include <Qsci/qscistyle.h>

// The part of CodeEditor that marks lines: problems, breakpoints, and where the debugger is paused.
namespace es {

void CodeEditor::defineMarkers()
{
    const theme::Colors &colors = theme::colors();
    const auto define = [this](Marker marker, const char *icon, const QColor &color) {
        constexpr int side = 3 * theme::unit;
        QPixmap picture(QSize(side, side) * devicePixelRatio());
        picture.setDevicePixelRatio(devicePixelRatio());
        picture.fill(Qt::transparent);
        QPainter painter(&picture);
        theme::paintIcon(painter, icon, QRectF(0, 0, side, side), color);
        painter.end();
        markerDefine(picture, marker);
    };
    // Only a breakpoint is round.
    define(ErrorMark, "x-lg", colors.bad);
    define(WarningMark, "exclamation-triangle", colors.warning);
    define(Breakpoint, "circle-fill", colors.pageFailure);
    define(ConditionalBreakpoint, "question-circle-fill", colors.pageFailure);
    define(PausedArrow, "caret-right-fill", colors.warning);
    markerDefine(Background, PausedLine);
    setMarkerBackgroundColor(theme::blend(colors.changed, colors.warning, 0.15), PausedLine);
    setIndicatorForegroundColor(colors.bad, ErrorMark);
    setIndicatorForegroundColor(colors.warning, WarningMark);
}

void CodeEditor::setMarks(const std::vector<Mark> &marks)
{
    if (std::exchange(m_marks, marks) != marks)
        showMarks();
}

void CodeEditor::showMarks()
{
    constexpr qsizetype longestMessage = 160;
    constexpr int firstMarkStyle = 250;
    const theme::Colors &colors = theme::colors();
    clearAnnotations();
    for (const Marker kind : {ErrorMark, WarningMark}) {
        markerDeleteAll(kind);
        SendScintilla(SCI_SETINDICATORCURRENT, kind);
        SendScintilla(SCI_INDICATORCLEARRANGE, 0, static_cast<long>(length()));
    }
    for (const Mark &mark : m_marks) {
        const int line = std::clamp(mark.line, 1, lines()) - 1;
        const Marker kind = mark.isWarning ? WarningMark : ErrorMark;
        const long end =
            mark.range ? positionOf(mark.range->end) : SendScintilla(SCI_GETLINEENDPOSITION, line);
        // An empty range, as for a missing token, underlines the character before it.
        const long start = std::min(mark.range ? positionOf(mark.range->start)
                                               : SendScintilla(SCI_GETLINEINDENTPOSITION, line),
                                    SendScintilla(SCI_POSITIONBEFORE, end));
        if (!mark.isWarning)
            markerDelete(line, WarningMark);
        if (!(markersAtLine(line) & (1U << ErrorMark | 1U << WarningMark)))
            markerAdd(line, kind);
        SendScintilla(SCI_SETINDICATORCURRENT, kind);
        SendScintilla(SCI_INDICATORFILLRANGE, start, end - start);
        if (mark.isSpeltOut)
            annotate(line, shortened(mark.message, longestMessage),
                     QsciStyle(firstMarkStyle + kind, "Mark", mark.isWarning ? colors.warning : colors.bad,
                               mark.isWarning ? colors.changed : colors.badSurface,
                               theme::font(theme::Font::Editor)));
    }
}

QString CodeEditor::messagesAt(TextPlace place) const
{
    QStringList messages;
    for (const Mark &mark : m_marks) {
        if (mark.range ? mark.range->start <= place && place <= mark.range->end : mark.line == place.line)
            messages << mark.message;
    }
    return messages.join('\n');
}

void CodeEditor::showBreakpointMargin()
{
    setMarginWidth(BreakpointMargin, theme::iconSize + theme::unit);
    for (const Margin margin : {BreakpointMargin, LineMargin})
        setMarginSensitivity(margin, true);
}

void CodeEditor::setPausedLine(int line)
{
    for (const Marker kind : {PausedArrow, PausedLine}) {
        markerDeleteAll(kind);
        if (line > 0)
            markerAdd(line - 1, kind);
    }
    // The highlight of the cursor's line would hide that of the paused line.
    setCaretLineVisible(line == 0);
}

} // namespace es
