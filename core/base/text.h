#pragma once

#include "result.h"

#include <QLocale>
#include <QString>
#include <QStringDecoder>
#include <QStringList>

#include <string>
#include <string_view>
#include <type_traits>

namespace es {

template<typename T>
QString toQString(const T &value)
{
    if constexpr (std::is_floating_point_v<T>)
        return QString::number(value, 'g', QLocale::FloatingPointShortest);
    else if constexpr (std::is_integral_v<T>)
        return QString::number(value);
    else if constexpr (std::is_same_v<T, std::string> || std::is_same_v<T, std::string_view>)
        return QString::fromUtf8(value.data(), static_cast<qsizetype>(value.size()));
    else
        return QString(value);
}

/// Fills %1, %2... in one pass, so that a "%2" inside a user's text stays text.
template<typename... Values>
QString compose(const QString &pattern, const Values &...values)
{
    return pattern.arg(toQString(values)...);
}

/// Applies `function` to each of `items`.
template<typename List = QStringList>
List mapped(const auto &items, const auto &function)
{
    List results;
    results.reserve(std::size(items));
    for (const auto &item : items)
        results.push_back(std::invoke(function, item));
    return results;
}

/// Decodes UTF-8, or the encoding that a byte order mark names, and converts line ends to "\n". An error's
/// place is `path` and the first invalid line.
Result<QString> decodeText(const QByteArray &bytes, const QString &path);
/// As decodeText(), but invalid bytes become U+FFFD. For text that is only searched or shown.
QString decodeLossily(const QByteArray &bytes);

/// The two halves of decodeLossily(), for text that arrives in pieces. `start` is the first piece.
QStringDecoder decoderFor(const QByteArray &start);
QString withPlainLineEnds(QString text);

/// `text` cut to `length` characters, the last being an ellipsis.
QString shortened(const QString &text, qsizetype length);

/// Formats a count with its noun: "1 step", "2 steps".
QString counted(qint64 count, const QString &noun);

/// Formats an exact size, for naming a limit: "16 MiB", "64 KiB" or "100 bytes".
QString byteLimit(qint64 bytes);

/// Formats a rounded size, for a file or an image: "12 B", "1.2 kB".
QString byteSize(qint64 bytes);

/// The candidate that `word` is most likely a misspelling of, or nothing.
QString closestWord(const QString &word, const QStringList &candidates);

/// Returns "Did you mean...?" if `word` is close to one of `known`, or else `lead` and the whole list.
QString nearWordHint(const QString &word, const QStringList &known, const QString &lead);

/// Quotes `word` for a POSIX shell, for commands that are shown to the user.
QString shellQuoted(const QString &word);

/// The error for a stored file that a later release wrote. `what` begins the sentence.
Failure newerFormat(const QString &what, const QString &version, int newest, const QString &place = {});

} // namespace es
