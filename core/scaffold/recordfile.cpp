#include "recordfile.h"

#include "core/base/files.h"
#include "core/base/text.h"

#include <QFileInfo>
#include <QRegularExpression>

#include <csv.h>

namespace es {
namespace {

using FileRecords = std::vector<FileRecord>;

struct TableRow
{
    std::vector<std::string> cells = {};
    qsizetype line = 0;
};

/// Leaves out the rows that have only empty cells. Fails with the row whose quote is never closed.
tl::expected<std::vector<TableRow>, TableRow> parseTable(const QStringList &lines, char separator)
{
    using Rows = std::vector<TableRow>;
    const auto addCell = [](void *text, std::size_t size, void *rows) {
        static_cast<Rows *>(rows)->back().cells.emplace_back(size > 0 ? static_cast<const char *>(text) : "",
                                                             size);
    };
    const auto endRow = [](int, void *rows) { static_cast<Rows *>(rows)->emplace_back(); };
    csv_parser parser{};
    csv_init(&parser, 0);
    const auto release = qScopeGuard([&] { csv_free(&parser); });
    csv_set_delim(&parser, separator);
    Rows rows(1);
    for (qsizetype index = 0; index < lines.size(); ++index) {
        if (rows.back().line == 0 && !lines[index].trimmed().isEmpty())
            rows.back().line = index + 1;
        const QByteArray bytes = lines[index].toUtf8() + '\n';
        csv_parse(&parser, bytes.data(), bytes.size(), addCell, endRow, &rows);
    }
    // Strict only at the end, since a quote inside an unquoted cell, as in 5" nail, is common and
    // unambiguous.
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    if (csv_fini(&parser, addCell, endRow, &rows) != 0)
        return tl::unexpected(rows.back());
    std::erase_if(rows,
                  [](const TableRow &row) { return std::ranges::all_of(row.cells, &std::string::empty); });
    return rows;
}

/// The separator that gives the most headings.
char separatorOf(const QString &headingLine)
{
    return std::ranges::max({',', ';', '\t', '|'}, {}, [&](char separator) {
        const auto rows = parseTable({headingLine}, separator);
        return rows && !rows->empty() ? rows->front().cells.size() : 0;
    });
}

Result<FileRecords> readTable(QStringList lines, const QString &path)
{
    // Excel takes the separator from such a line.
    static const QRegularExpression separatorLine(R"((?i)\A"?sep=.?"?\s*\z)");
    if (lines.first().contains(separatorLine))
        lines.first().clear();
    const auto first =
        std::ranges::find_if(lines, [](const QString &line) { return !line.trimmed().isEmpty(); });
    const auto rows = parseTable(lines, first == lines.end() ? ',' : separatorOf(*first));
    if (!rows)
        return fail(ErrorCode::InvalidInput, "A quote in this row is never closed.", {},
                    compose("%1:%2", path, rows.error().line));
    FileRecords records;
    for (std::size_t index = 1; index < rows->size(); ++index) {
        const std::vector<std::string> &headings = rows->front().cells;
        const TableRow &row = (*rows)[index];
        FileRecord &record =
            records.emplace_back(FileRecord{Json::object(), compose("%1:%2", path, row.line)});
        for (std::size_t column = 0; column < row.cells.size(); ++column) {
            // A data frame's index is saved without a heading.
            const std::string heading = column >= headings.size()                 ? std::string()
                                        : column == 0 && headings[column].empty() ? "row"
                                                                                  : headings[column];
            if (heading.empty() && !row.cells[column].empty())
                return fail(
                    ErrorCode::InvalidInput, compose("Column %1 has a value and no heading.", column + 1),
                    "The first row must have the headings. A text with the separator in it needs quotes.",
                    record.place);
            if (hasMember(record.fields, heading))
                return fail(ErrorCode::InvalidInput, compose("Two columns have the heading %1.", heading), {},
                            compose("%1:%2", path, rows->front().line));
            if (!heading.empty())
                record.fields[heading] = row.cells[column];
        }
    }
    return records;
}

/// The lists of records in an object such as {"data": [...]} or {"train": [...], "test": [...]}.
Json listsIn(const Json &object)
{
    Json lists = Json::object();
    for (const auto &[name, value] : membersOf(object)) {
        if (!itemsOf(value).empty() && value.front().is_object() && !hasMember(value.front(), "role"))
            lists[name] = value;
    }
    return lists;
}

Result<> addObject(FileRecords &records, Result<Json> parsed, const QString &place)
{
    if (!parsed || !parsed->is_object())
        return fail(ErrorCode::InvalidInput, "This is not a JSON object.",
                    parsed ? QString() : parsed.error().message, place);
    records.push_back({std::move(*parsed), place});
    return {};
}

} // namespace

Result<FileRecords> readRecordFile(const QString &path)
{
    if (QStringList{"xlsx", "xls", "ods", "numbers", "parquet", "arrow"}.contains(
            QFileInfo(path).suffix().toLower()))
        return fail(ErrorCode::Unsupported, "This kind of file cannot be read.",
                    "Save it as CSV or JSONL first.", path);
    ES_ASSIGN_OR_RETURN(const QByteArray bytes, readFile(path, limits::taskFileBytes));
    ES_ASSIGN_OR_RETURN(const QString text, decodeText(bytes, path).map_error([](Error error) {
        error.hint = "Save the file as UTF-8, which a spreadsheet calls \"CSV UTF-8\".";
        return error;
    }));
    return parseRecords(text, path);
}

Result<FileRecords> parseRecords(const QString &text, const QString &path)
{
    const QStringView content = QStringView(text).trimmed();
    if (!content.startsWith('[') && !content.startsWith('{') && !path.endsWith(".jsonl", Qt::CaseInsensitive))
        return readTable(text.split('\n'), path);
    FileRecords records;
    Result<Json> whole = parseJson(text);
    if (!whole && content.startsWith('['))
        return fail(ErrorCode::InvalidInput, whole.error().message, {}, path);
    // The one task of a JSONL file may hold a list of objects, such as its tools.
    const bool isLines = path.endsWith(".jsonl", Qt::CaseInsensitive);
    if (whole && (whole->is_array() || content.contains('\n') || (!isLines && !listsIn(*whole).empty()))) {
        const Json lists = whole->is_array() ? Json{{"", *whole}} : listsIn(*whole);
        for (const auto &[name, list] : membersOf(lists)) {
            for (const Json &item : list) {
                ES_RETURN_IF_FAILED(
                    addObject(records, item, compose("%1, item %2", path, records.size() + 1)));
                if (lists.size() > 1)
                    records.back().fields.emplace("split", name);
            }
        }
        return lists.empty() ? addObject(records, whole, path).map([&] { return records; }) : records;
    }
    qsizetype number = 0;
    for (const QString &line : text.split('\n')) {
        if (++number; !line.trimmed().isEmpty())
            ES_RETURN_IF_FAILED(addObject(records, parseJson(line), compose("%1:%2", path, number)));
    }
    return records;
}

} // namespace es
