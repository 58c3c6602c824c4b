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

/// UTF-8, or the encoding that a byte order mark names. Lines end in "\n" afterwards. The error's place is
/// `path` and the first line that is invalid.
Result<QString> decodeText(const QByteArray &bytes, const QString &path);
/// As decodeText(), but invalid bytes become U+FFFD. For text that is only searched or shown.
QString decodeLossily(const QByteArray &bytes);

/// The two halves of decodeLossily(), for text that arrives in pieces. `start` is the first piece.
QStringDecoder decoderFor(const QByteArray &start);
QString withPlainLineEnds(QString text);

/// `text` cut to `length` characters, the last being an ellipsis.
QString shortened(const QString &text, qsizetype length);

/// "1 step", "2 steps".
QString counted(qint64 count, const QString &noun);

/// "16 MiB", "64 KiB" or "100 bytes": exact, for naming a limit.
QString byteLimit(qint64 bytes);

/// "12 B", "1.2 kB": rounded, for a file or an image.
QString byteSize(qint64 bytes);

/// The candidate that `word` is most likely a misspelling of, or nothing.
QString closestWord(const QString &word, const QStringList &candidates);

/// "Did you mean...?" if `word` is near one of `known`, and else all of them, after `lead`.
QString nearWordHint(const QString &word, const QStringList &known, const QString &lead);

/// `word` as a POSIX shell reads it back, for commands that are shown.
QString shellQuoted(const QString &word);

} // namespace es
