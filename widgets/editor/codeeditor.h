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

signals:
    void escaped();

protected:
    void keyPressEvent(QKeyEvent *event) override;
    void changeEvent(QEvent *event) override;

private:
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
    /// The arrow keys were used in the completion list, so Enter accepts the selected word.
    bool m_hasChosenWord = false;
};

} // namespace es
