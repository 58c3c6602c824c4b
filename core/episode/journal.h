#pragma once

#include "core/base/result.h"

#include <QFile>

#include <memory>
#include <mutex>
#include <optional>
#include <string>

namespace es {

/// An append-only list of lines, stored in a file, or in memory while there is no file or it cannot be
/// written. Thread-safe. The file stays open, so it may be renamed or deleted meanwhile.
class Journal
{
public:
    struct Span
    {
        qint64 offset = 0;
        qint64 size = 0;
    };

    /// Opens a file for reading. Accepts what editors save: a BOM, any line endings, or UTF-16.
    Result<> open(const QString &path);
    /// Writes all lines to a new file. Each later line is written to it before append() returns.
    Result<> saveAs(const QString &path);

    /// Writes or replaces a file atomically, in UTF-8 with every line terminated. Omits line `leftOut`.
    Result<> writeCopy(const QString &path, qint64 leftOut = 0) const;

    Span append(std::string line);
    std::string read(Span span) const;
    /// Calls `visit` with each non-blank line and its number until it returns false. Returns false if some
    /// lines could not be read, as when another program has truncated the file.
    bool forEachLine(const std::function<bool(std::string_view, Span, qint64)> &visit) const;

    qint64 size() const;
    /// The error that kept the latest lines from being written to the file, if any.
    std::optional<Error> problem() const;

private:
    mutable std::mutex m_mutex;
    std::unique_ptr<QFile> m_file = std::make_unique<QFile>();
    qint64 m_fileSize = 0;
    /// The lines that follow the file's content and are only in memory.
    std::string m_tail;
    std::optional<Error> m_problem;
};

} // namespace es
