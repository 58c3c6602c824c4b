#pragma once

#include "core/base/result.h"

#include <QFile>

#include <memory>
#include <mutex>
#include <optional>
#include <string>

namespace es {

/// Lines that are only ever added to: in a file, and in memory as long as there is none or it cannot be
/// written. Thread-safe. The file stays open, so it may be renamed or deleted meanwhile.
class Journal
{
public:
    struct Span
    {
        qint64 offset = 0;
        qint64 size = 0;
    };

    /// For reading. Takes a file as editors save it: with a BOM, any line ends, or in UTF-16.
    Result<> open(const QString &path);
    /// Writes all lines into a new file, where each later one is before append() returns.
    Result<> saveAs(const QString &path);

    /// Writes or replaces a file in one step: in UTF-8, with each line ended, and without the one numbered
    /// `leftOut`.
    Result<> writeCopy(const QString &path, qint64 leftOut = 0) const;

    Span append(std::string line);
    std::string read(Span span) const;
    /// Gives each line that is not blank, with its number, until `visit` returns false. False if
    /// lines could not be reached, as when another program has shortened the file.
    bool forEachLine(const std::function<bool(std::string_view, Span, qint64)> &visit) const;

    qint64 size() const;
    /// Why the latest lines are in no file.
    std::optional<Error> problem() const;

private:
    mutable std::mutex m_mutex;
    std::unique_ptr<QFile> m_file = std::make_unique<QFile>();
    qint64 m_fileSize = 0;
    /// What follows the file's bytes.
    std::string m_tail;
    std::optional<Error> m_problem;
};

} // namespace es
