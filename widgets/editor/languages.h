#pragma once

#include <QTextLayout>

class QsciLexer;
class QObject;

namespace es {

/// What the editor knows of a kind of file.
struct Language
{
    /// Chooses the language by the file's name. Plain text has no lexer and no comments.
    static Language of(const QString &path);

    QString name = "Text";
    QString commentStart = {};
    /// Empty for a comment that runs to the end of its line.
    QString commentEnd = {};
    int indentWidth = 4;
    /// After a line that ends in one of these characters, the next line is indented further.
    QString blockOpeners = {};
    QsciLexer *(*createLexer)(QObject *parent) = nullptr;
};

/// Applies the theme's font and colours to each of the lexer's styles.
void applyTheme(QsciLexer &lexer);

/// The colours that the editor would give `code`. `language` is a file suffix, or a name such as "python".
QList<QTextLayout::FormatRange> syntaxColours(const QString &code, const QString &language);

} // namespace es
