#pragma once

#include "core/base/result.h"

#include <QStringConverter>

namespace es {

/// A file for an editor: written back, it has the bytes that it had, but for what was changed.
struct TextFile
{
    /// Fails with ErrorCode::Unsupported for a file that is binary, or too large to edit.
    static Result<TextFile> read(const QString &path);

    /// Leaves the file whole if it fails. Keeps its permissions, its owner, and the links to it.
    Result<> write(const QString &path) const;
    /// The one that most of its lines have.
    QString lineEnd() const;
    /// Such as "UTF-8 with BOM, CRLF".
    QString formatCaption() const;

    /// With the line ends as they are.
    QString text;
    /// Latin-1 for any bytes that are not Unicode.
    QStringConverter::Encoding encoding = QStringConverter::Utf8;
    bool hasBom = false;
};

} // namespace es
