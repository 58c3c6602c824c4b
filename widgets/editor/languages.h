#pragma once

#include <QString>

class QsciLexer;
class QObject;

namespace es {

/// What the editor knows of a kind of file.
struct Language
{
    /// By the file's name. Plain text has no lexer and no comments.
    static Language of(const QString &path);

    QString name = "Text";
    QString commentStart = {};
    /// Empty for a comment that runs to the end of its line.
    QString commentEnd = {};
    int indentWidth = 4;
    /// A line that ends in one of these is followed by a deeper one.
    QString blockOpeners = {};
    QsciLexer *(*createLexer)(QObject *parent) = nullptr;
};

/// Gives each of its styles the theme's font and colour.
void applyTheme(QsciLexer &lexer);

} // namespace es
