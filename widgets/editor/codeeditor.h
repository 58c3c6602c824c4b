#pragma once

#include "languages.h"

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

        bool operator==(const Mark &) const = default;
    };

    CodeEditor();

    void setLanguage(const Language &language);
    /// New lines get this ending, and the indentation that the text has so far.
    void adoptHabits(const QString &lineEnd);
    /// Changes only what differs, as one step to undo. The cursor stays in its place.
    void replaceText(const QString &replacement);

    /// With no column, to the end of the line's indent.
    void goTo(int line, int column = 0);
    int currentLine() const;
    int currentColumn() const;
    void toggleComment();
    void setMarks(const std::vector<Mark> &marks);

signals:
    void escaped();

protected:
    void keyPressEvent(QKeyEvent *event) override;
    void changeEvent(QEvent *event) override;

private:
    void replaceBytes(long from, long to, const QByteArray &bytes);
    void restyle();
    void fitMargin();
    /// Scintilla scrolls back from a long line only as far as the caret.
    void revealIndents();
    bool closesBlock(const QString &typed) const;
    void breakLine();
    void showMarks();

    Language m_language;
    QString m_lineEnd = "\n";
    std::vector<Mark> m_marks;
    /// The arrows were used in the list of words, so Enter means that word.
    bool m_hasChosenWord = false;
};

} // namespace es
