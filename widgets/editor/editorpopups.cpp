#include "codeeditor.h"

// The part of CodeEditor that offers completions and signatures, and finds the places that they are about.
namespace es {

TextPlace CodeEditor::placeOf(long position) const
{
    const long line = SendScintilla(SCI_LINEFROMPOSITION, position);
    const QString before =
        text(static_cast<int>(SendScintilla(SCI_POSITIONFROMLINE, line)), static_cast<int>(position));
    return {static_cast<int>(line) + 1, static_cast<int>(before.size()) + 1};
}

long CodeEditor::positionOf(TextPlace place) const
{
    if (place.line > lines())
        return length();
    return std::min<long>(SendScintilla(SCI_POSITIONFROMLINE, place.line - 1)
                              + text(place.line - 1).left(place.column - 1).toUtf8().size(),
                          SendScintilla(SCI_GETLINEENDPOSITION, place.line - 1));
}

std::optional<TextPlace> CodeEditor::placeAt(QPoint point) const
{
    const long position = SendScintilla(SCI_CHARPOSITIONFROMPOINTCLOSE, static_cast<unsigned long>(point.x()),
                                        static_cast<long>(point.y()));
    return position < 0 ? std::nullopt : std::optional(placeOf(position));
}

QPoint CodeEditor::screenPointOf(TextPlace place) const
{
    const long position = positionOf(place);
    return viewport()->mapToGlobal(
        QPoint(static_cast<int>(SendScintilla(SCI_POINTXFROMPOSITION, 0UL, position)),
               static_cast<int>(SendScintilla(SCI_POINTYFROMPOSITION, 0UL, position))));
}

QString CodeEditor::wordBeforeCursor() const
{
    const long cursor = SendScintilla(SCI_GETCURRENTPOS);
    return text(static_cast<int>(SendScintilla(SCI_WORDSTARTPOSITION, cursor, 1L)), static_cast<int>(cursor));
}

void CodeEditor::noteTyping(int letter)
{
    constexpr qsizetype shortestWord = 3;
    const QString word = wordBeforeCursor();
    const bool isInName = !word.isEmpty() && !word.front().isDigit();
    if (!isInName)
        cancelList();
    if ((isInName || letter == '.') && !(m_completer && m_completer()) && word.size() >= shortestWord
        && !isListActive())
        autoCompleteFromDocument();
    if (letter < 128)
        emit typed(QChar(letter));
}

void CodeEditor::complete()
{
    if (!m_completer || !m_completer())
        autoCompleteFromDocument();
}

void CodeEditor::showCompletions(const QStringList &words)
{
    constexpr char separator = '\n';
    const QString start = wordBeforeCursor();
    QStringList offered = words;
    offered.removeIf([&](const QString &word) { return !word.startsWith(start, Qt::CaseInsensitive); });
    cancelList();
    if (offered.isEmpty() || offered == QStringList(start))
        return;
    // What has the typed letter case comes first.
    std::ranges::stable_partition(offered, [&](const QString &word) { return word.startsWith(start); });
    SendScintilla(SCI_AUTOCSETSEPARATOR, separator);
    SendScintilla(SCI_AUTOCSETCHOOSESINGLE, false);
    SendScintilla(SCI_AUTOCSETIGNORECASE, true);
    SendScintilla(SCI_AUTOCSETORDER, SC_ORDER_CUSTOM);
    SendScintilla(SCI_AUTOCSHOW, static_cast<uintptr_t>(start.toUtf8().size()),
                  offered.join(separator).toUtf8().constData());
}

void CodeEditor::showSignature(QString text, qsizetype activeStart, qsizetype activeEnd)
{
    constexpr qsizetype width = 70;
    constexpr qsizetype longest = 12 * width;
    SendScintilla(SCI_CALLTIPCANCEL);
    if (text.isEmpty())
        return;
    text.truncate(longest);
    // A line end takes the place of a space, so the highlighted part stays where it is.
    for (qsizetype comma = text.contains('\n') ? -1 : text.indexOf(", ", width); comma >= 0;
         comma = text.indexOf(", ", comma + width))
        text[comma + 1] = '\n';
    SendScintilla(SCI_CALLTIPSHOW, static_cast<uintptr_t>(SendScintilla(SCI_GETCURRENTPOS)),
                  text.toUtf8().constData());
    SendScintilla(SCI_CALLTIPSETHLT, static_cast<unsigned long>(text.left(activeStart).toUtf8().size()),
                  static_cast<long>(text.left(activeEnd).toUtf8().size()));
}

} // namespace es
