#pragma once

#include "languages.h"

#include "core/devtools/textedits.h"

#include <Qsci/qsciscintilla.h>

namespace es {

/// The text of one file, in the theme's colours. Lines and columns count from 1.
class CodeEditor : public QsciScintilla
{
    Q_OBJECT

public:
    struct Mark
    {
        int line = 0;
        QString message;
        bool isWarning = false;
        /// The message stands below its line. Otherwise it is in a tooltip, so that typing moves no text.
        bool isSpeltOut = true;
        /// By default, the whole line is underlined.
        std::optional<TextRange> range = {};

        bool operator==(const Mark &) const = default;
    };

    /// Each is the number of a marker. The first two are also those of indicators.
    enum Marker { ErrorMark = 1, WarningMark, Breakpoint, ConditionalBreakpoint, PausedArrow, PausedLine };

    CodeEditor();

    void setLanguage(const Language &language);
    /// Makes new lines use `lineEnd` and the indentation style of the existing text.
    void adoptHabits(const QString &lineEnd);
    /// Changes only what differs, as one step to undo. The cursor stays in its place.
    void replaceText(const QString &replacement);

    /// Without a column, the cursor goes to the end of the line's indentation.
    void goTo(int line, int column = 0);
    int currentLine() const;
    int currentColumn() const;
    void toggleComment();
    void setMarks(const std::vector<Mark> &marks);
    /// The messages of the marks that underline this place, one a line.
    QString messagesAt(TextPlace place) const;
    void showBreakpointMargin();
    /// 0 for none.
    void setPausedLine(int line);

    TextPlace cursorPlace() const { return placeOf(SendScintilla(SCI_GETCURRENTPOS)); }
    /// Nothing if the point of the viewport is not on text.
    std::optional<TextPlace> placeAt(QPoint point) const;
    QPoint screenPointOf(TextPlace place) const;

    /// `complete` returns true if it will call showCompletions(). Otherwise the file's own words are offered.
    void setCompleter(std::function<bool()> complete) { m_completer = std::move(complete); }
    void complete();
    /// Offers those of `words` that start like the word at the cursor, in their order.
    void showCompletions(const QStringList &words);
    /// Shows `text` at the cursor, with one part of it highlighted. An empty text hides it.
    void showSignature(QString text, qsizetype activeStart, qsizetype activeEnd);

signals:
    void escaped();
    void typed(QChar letter);

protected:
    void keyPressEvent(QKeyEvent *event) override;
    void changeEvent(QEvent *event) override;

private:
    enum Margin { BreakpointMargin, LineMargin, MarkMargin };

    TextPlace placeOf(long position) const;
    long positionOf(TextPlace place) const;
    QString wordBeforeCursor() const;
    void noteTyping(int letter);
    void defineMarkers();
    void replaceBytes(long from, long to, const QByteArray &bytes);
    void restyle();
    void fitMargin();
    /// Scrolls fully left if the caret stays visible. Scintilla scrolls back only as far as the caret.
    void revealIndents();
    bool closesBlock(const QString &typed) const;
    void breakLine();
    void showMarks();

    Language m_language;
    QString m_lineEnd = "\n";
    std::vector<Mark> m_marks;
    std::function<bool()> m_completer;
    /// The arrow keys were used in the completion list, so Enter accepts the selected word.
    bool m_hasChosenWord = false;
};

} // namespace es
