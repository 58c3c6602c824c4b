#pragma once

#include "core/base/result.h"

#include <QStringConverter>

namespace es {

/// A file loaded for editing. Writing it back preserves every byte that was not edited.
struct TextFile
{
    /// Fails with ErrorCode::Unsupported for a file that is binary, or too large to edit.
    static Result<TextFile> read(const QString &path);

    /// Leaves the file whole if it fails. Keeps its permissions, its owner, and the links to it.
    Result<> write(const QString &path) const;
    /// Returns the line ending that most lines have.
    QString lineEnd() const;
    /// Describes the format, such as "UTF-8 with BOM, CRLF".
    QString formatCaption() const;

    /// The text with its original line endings.
    QString text;
    /// Latin-1 is used for any file that is not valid Unicode.
    QStringConverter::Encoding encoding = QStringConverter::Utf8;
    bool hasBom = false;
};

} // namespace es
