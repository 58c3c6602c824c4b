#include "board.h"

#include "textparts.h"

#include "core/base/text.h"

#include <QHash>
#include <QSet>

#include <cmath>

namespace es {
namespace {

constexpr qsizetype longestCellText = 16;
constexpr qsizetype longestBoardText = 1 << 20;

bool hasBoardName(const ObservedField &field)
{
    static const QRegularExpression names("board|grid|maze|map|cells|tiles|matrix|layout|field$|world");
    return field.isNamed(names);
}

bool isCell(const Json &value)
{
    return value.is_primitive()
           && (!value.is_string() || std::ssize(value.get_ref<const std::string &>()) <= longestCellText);
}

int squareSide(std::size_t count)
{
    return static_cast<int>(std::ceil(std::sqrt(static_cast<double>(count))));
}

/// Splits lines at the separator that they all share, or else into characters. Rulers such as "-+-" are
/// dropped.
Json cellsOfLines(QStringList lines)
{
    static const QRegularExpression ruler(R"(\A[-+=─┼ |]*[-=─][-+=─┼ |]*\z)");
    static const QRegularExpression outerBars(R"(\A\s*\||\|\s*\z)");
    lines.removeAll(QString());
    const bool hasBars =
        std::ranges::all_of(lines,
                            [](const QString &line) { return line.contains('|') || line.contains(ruler); })
        && lines.join(QString()).count('|') > 0;
    if (hasBars)
        lines.removeIf([](const QString &line) {
            return line.contains(ruler) && (line.contains("--") || !line.contains('|'));
        });
    const auto words = [](const QString &line) { return line.split(' ', Qt::SkipEmptyParts); };
    const bool hasWords = std::ranges::all_of(lines, [&](const QString &line) {
        return words(line).size() > 2 && words(line).size() == words(lines[0]).size();
    });

    Json rows = Json::array();
    for (const QString &line : lines) {
        QStringList cells = hasBars ? QString(line).remove(outerBars).split('|') : words(line);
        if (!hasBars && !hasWords) {
            cells.clear();
            for (const char32_t letter : line.toStdU32String())
                cells.append(QString::fromUcs4(&letter, 1));
        }
        Json &row = rows.emplace_back(Json::array());
        for (const QString &cell : cells)
            row.push_back(cell.trimmed().toStdString());
    }
    return rows;
}

/// Null unless the value is a text or a list of texts, of at most `longest` characters.
Json cellsOfText(const Json &value, qsizetype longest)
{
    QString text;
    for (const Json &part : value) {
        if (!part.is_string() || text.size() + std::ssize(part.get_ref<const std::string &>()) > longest)
            return nullptr;
        text += textOf(part) + '\n';
    }
    return cellsOfLines(withPlainLineEnds(text).split('\n'));
}

bool isGridOfCells(const Json &rows, std::size_t fewest)
{
    return rows.is_array() && rows.size() >= fewest && rows.front().is_array() && rows.back().is_array()
           && rows.front().size() >= fewest && rows.front().size() == rows.back().size()
           && isCell(rows.front().front()) && isCell(rows.back().back());
}

/// A query's result has the names of its columns beside it, or columns of different types.
bool isTableOfData(const ObservedField &field)
{
    static const QRegularExpression names(
        R"((^|_)(rows|records|results?|preview|sample|table|data|output)$)");
    const Json::array_t &columns =
        itemsOf(firstMember(field.parent, {"columns", "column_names", "headers", "fields"}));
    const Json::array_t &first = itemsOf(field.value.front());
    return (!columns.empty() && columns.front().is_string())
           || (!first.empty() && !hasBoardName(field)
               && !firstMember(field.parent, {"columns", "cols", "width"}).is_number()
               && (field.isNamed(names)
                   || (std::ranges::any_of(first, &Json::is_string)
                       && std::ranges::any_of(first, &Json::is_number))));
}

bool looksLikeTextBoard(const ObservedField &field)
{
    constexpr qsizetype longest = 10'000;
    constexpr qsizetype mostKinds = 8;
    const Json rows = cellsOfText(field.value, longest);
    if (!isGridOfCells(rows, hasBoardName(field) ? 2 : 3))
        return false;
    QSet<QString> kinds;
    for (const Json &row : rows) {
        if (row.size() != rows[0].size() || !std::ranges::all_of(row, isCell))
            return false;
        for (const Json &cell : row)
            kinds.insert(textOf(cell));
    }
    // Prose and lists of words have nearly as many kinds as cells.
    const bool hasSymbols = std::ranges::any_of(
        kinds, [](const QString &kind) { return kind.isEmpty() || !kind[0].isLetterOrNumber(); });
    return hasBoardName(field)
           || (hasSymbols && kinds.size() <= mostKinds
               && 2 * kinds.size() <= std::ssize(rows) * std::ssize(rows[0]));
}

void classifyCells(Board &board, const std::vector<const Json *> &cells, const ObservedField &field)
{
    constexpr double largestKind = 12;
    // By its values alone, a count would turn into kinds of cell when it gets small.
    static const QRegularExpression counts("population|counts?$|counts?_|density|congestion|intensity|heat");
    const auto isQuantity = [isCount = field.isNamed(counts)](const Json *cell) {
        return cell->is_number()
               && (isCount || std::abs(cell->get<double>()) > largestKind
                   || std::fmod(cell->get<double>(), 1) != 0);
    };
    if (std::ranges::any_of(cells, isQuantity) && std::ranges::none_of(cells, &Json::is_string)) {
        for (const Json *cell : cells)
            board.numbers.push_back(numberOf(*cell).value_or(0.0));
        return;
    }
    QHash<QString, int> known;
    const Json *last = nullptr;
    for (const Json *cell : cells) {
        if (last && *last == *cell) {
            board.cells.push_back(board.cells.back());
            continue;
        }
        last = cell;
        const QString text = cell->is_null()     ? QString()
                             : cell->is_number() ? toQString(cell->get<double>())
                                                 : excerpt(*cell, longestCellText);
        if (!known.contains(text)) {
            known.insert(text, static_cast<int>(board.values.size()));
            board.values.append(text);
        }
        board.cells.push_back(known[text]);
    }
}

} // namespace

BoardStyle BoardStyle::fromJson(const Json &stored)
{
    const auto side = [&](const char *name) {
        return static_cast<int>(
            std::clamp<double>(numberOf(member(stored, name)).value_or(0), 0, largestSide));
    };
    const auto flag = [&](const char *name) {
        return member(stored, name).is_boolean() ? std::optional(stored[name].get<bool>()) : std::nullopt;
    };
    BoardStyle style{side("rows"), side("columns"), flag("first_is_row"), flag("counts_upward")};
    for (const auto &[value, look] : membersOf(member(stored, "looks"))) {
        const Json &symbol = member(look, "symbol");
        style.looks[toQString(value)] = {textOf(member(look, "color")),
                                         symbol.is_null() ? QString() : plainText(symbol)};
    }
    return style;
}

Json BoardStyle::toJson() const
{
    Json stored;
    for (const auto &[name, side] : {std::pair("rows", rows), std::pair("columns", columns)}) {
        if (side > 0)
            stored[name] = side;
    }
    for (const auto &[name, flag] :
         {std::pair("first_is_row", firstIsRow), std::pair("counts_upward", countsUpward)}) {
        if (flag)
            stored[name] = *flag;
    }
    for (const auto &[value, look] : looks) {
        for (const auto &[name, text] : {std::pair("color", look.color), std::pair("symbol", look.symbol)}) {
            if (!text.isEmpty())
                stored["looks"][value.toStdString()][name] = text.toStdString();
        }
    }
    return stored;
}

QString Board::text(int row, int column) const
{
    const std::size_t index = static_cast<std::size_t>(row) * columns + column;
    return numbers.empty() ? values[cells[index]]
                           : QString::number(numbers[index], 'g', std::abs(numbers[index]) < 100 ? 2 : 6);
}

std::pair<int, int> Board::indicesOf(int row, int column) const
{
    const int down = isFlipped ? rows - 1 - row : row;
    return isSwapped ? std::pair(column, down) : std::pair(down, column);
}

Board Board::transposed() const
{
    Board other = *this;
    std::swap(other.rows, other.columns);
    for (int index = 0; index < rows * columns; ++index) {
        const int source = index % rows * columns + index / rows;
        if (numbers.empty())
            other.cells[index] = cells[source];
        else
            other.numbers[index] = numbers[source];
    }
    return other;
}

bool isBlankCell(const QString &value)
{
    static const QStringList blanks{"", "0", ".", "·", "-", "_", "false", "empty", "floor", "none"};
    return blanks.contains(value, Qt::CaseInsensitive);
}

bool isWallCell(const QString &value)
{
    return value == "#" || value == "█" || value.compare("wall", Qt::CaseInsensitive) == 0;
}

bool looksLikeBoard(const ObservedField &field)
{
    constexpr std::size_t smallestBoard = 9;
    const Json &value = field.value;
    if (!value.is_array() || value.empty())
        return value.is_string() && looksLikeTextBoard(field);
    if (isTableOfData(field))
        return false;
    // Two columns are more often a list of positions.
    if (value.front().is_array())
        return isGridOfCells(value, hasBoardName(field) ? 2 : 3);
    const auto side = static_cast<std::size_t>(squareSide(value.size()));
    if (isCell(value.front())
        && (field.flatShape().size() == 2
            || (hasBoardName(field) && value.size() >= smallestBoard && side * side == value.size()
                && (!value.front().is_string() || textOf(value.front()).size() < std::ssize(value)))))
        return true;
    return looksLikeTextBoard(field);
}

Board boardOf(const ObservedField &field, const BoardStyle &style)
{
    static const Json blank;
    const std::vector<int> shape = field.flatShape();
    const bool isSized = style.rows > 0 || style.columns > 0;
    Json ofText = shape.empty() ? cellsOfText(field.value, longestBoardText) : Json();
    // One line is a flat list of its cells, and a list of single cells is flat too.
    if (ofText.size() == 1 && field.value.is_string())
        ofText = Json(ofText[0]);
    else if (field.value.is_array()
             && (!isGridOfCells(ofText, 2) || !std::ranges::all_of(ofText, [&](const Json &row) {
                    return row.size() == ofText[0].size();
                })))
        ofText = nullptr;
    const Json &source = ofText.empty() ? field.value : ofText;
    if (!source.is_array() || source.empty())
        return {};

    const bool isNested = source.front().is_array();
    const auto count = static_cast<int>(source.size());
    const auto toCover = [count](int side) { return (count + side - 1) / side; };
    int inner = isNested            ? 0
                : style.columns > 0 ? style.columns
                : isSized           ? toCover(style.rows)
                : shape.size() >= 2 ? count / shape[0]
                                    : squareSide(count);
    for (const Json &row : isNested ? source : blank)
        inner = std::max(inner, static_cast<int>(row.size()));
    const int outer = std::min(isNested ? count : toCover(inner), BoardStyle::largestSide);
    const int shownInner = std::min(inner, BoardStyle::largestSide);

    Board board{outer, shownInner};
    board.isSwapped = style.firstIsRow == false;
    board.isFlipped = style.countsUpward == true;
    if (board.isSwapped)
        std::swap(board.rows, board.columns);
    std::vector<const Json *> cells;
    for (int row = 0; row < board.rows; ++row) {
        for (int column = 0; column < board.columns; ++column) {
            const auto [first, second] = board.indicesOf(row, column);
            const Json &list = isNested ? source[first] : source;
            const std::size_t index = (isNested ? 0 : static_cast<std::size_t>(first) * inner) + second;
            cells.push_back(list.is_array() && index < list.size() ? &list[index] : &blank);
        }
    }
    classifyCells(board, cells, field);
    return board;
}

} // namespace es
