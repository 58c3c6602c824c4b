#include "textedits.h"

#include <QRegularExpression>

#include <ranges>

namespace es {

TextPlace TextPlace::fromJson(const Json &position)
{
    const auto fromOne = [&](const char *name) {
        const Json &number = member(position, name);
        return number.is_number_integer()
                   ? static_cast<int>(std::clamp<qint64>(number.get<qint64>(), 0, limits::textFileBytes)) + 1
                   : 1;
    };
    return {fromOne("line"), fromOne("character")};
}

Json TextPlace::toJson() const
{
    return {{"line", line - 1}, {"character", column - 1}};
}

TextRange TextRange::fromJson(const Json &range)
{
    return {TextPlace::fromJson(member(range, "start")), TextPlace::fromJson(member(range, "end"))};
}

QString withTextEdits(QString text, const Json &edits)
{
    static const QRegularExpression lineEnd(R"(\r\n?|\n)");
    // Where each line starts, and where it ends without its line end.
    std::vector<std::pair<qsizetype, qsizetype>> lines{{0, text.size()}};
    for (const QRegularExpressionMatch &match : lineEnd.globalMatch(text)) {
        lines.back().second = match.capturedStart();
        lines.emplace_back(match.capturedEnd(), text.size());
    }
    const auto offsetOf = [&, size = text.size()](TextPlace place) {
        if (place.line > std::ssize(lines))
            return size;
        const auto [start, end] = lines[place.line - 1];
        return std::min(start + place.column - 1, end);
    };
    std::multimap<qsizetype, std::pair<qsizetype, QString>> byStart;
    for (const Json &edit : itemsOf(edits)) {
        const TextRange range = TextRange::fromJson(member(edit, "range"));
        byStart.emplace(offsetOf(range.start),
                        std::pair(offsetOf(range.end), textOf(member(edit, "newText"))));
    }
    for (const auto &[start, edit] : std::views::reverse(byStart))
        text.replace(start, std::max<qsizetype>(0, edit.first - start), edit.second);
    return text;
}

} // namespace es
