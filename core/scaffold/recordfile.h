#pragma once

#include "core/base/json.h"

namespace es {

/// One row of a table, or one object of a JSON file.
struct FileRecord
{
    /// An object. The values of a table are strings.
    Json fields;
    /// `file:line`, or the item's number in a JSON list.
    QString place;
};

/// Reads JSONL, JSON with lists of objects, or a table with a heading row and commas, semicolons or tabs.
Result<std::vector<FileRecord>> readRecordFile(const QString &path);
/// As readRecordFile(), for the text of a file, with "\n" as its line ends.
Result<std::vector<FileRecord>> parseRecords(const QString &text, const QString &path);

} // namespace es
