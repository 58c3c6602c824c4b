#include "text.h"

#include "limits.h"

#include <QRegularExpression>

#include <algorithm>
#include <numeric>
#include <vector>

namespace es {
namespace {

qsizetype editDistance(const QString &from, const QString &to)
{
    std::vector<qsizetype> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const QChar letter : from) {
        qsizetype diagonal = row[0]++;
        for (qsizetype column = 1; column <= to.size(); ++column) {
            const qsizetype replaced = diagonal + (letter == to[column - 1] ? 0 : 1);
            diagonal = row[column];
            row[column] = std::min({replaced, row[column] + 1, row[column - 1] + 1});
        }
    }
    return row.back();
}

} // namespace

Result<QString> decodeText(const QByteArray &bytes, const QString &path)
{
    // Stateless, so that a character cut short by the end of the file is an error too.
    QStringDecoder decoder(QStringConverter::encodingForData(bytes).value_or(QStringConverter::Utf8),
                           QStringConverter::Flag::Stateless);
    QString text = withPlainLineEnds(decoder(bytes));
    if (!decoder.hasError())
        return text;
    const qsizetype line = text.left(text.indexOf(QChar::ReplacementCharacter)).count('\n') + 1;
    return fail(
        ErrorCode::NotUtf8, "This line has a byte that is not valid UTF-8.",
        "Save the file as UTF-8. \"envctl validate --fix\" converts a manifest or a level from Latin-1.",
        compose("%1:%2", path, line));
}

QString decodeLossily(const QByteArray &bytes)
{
    return withPlainLineEnds(decoderFor(bytes)(bytes));
}

QStringDecoder decoderFor(const QByteArray &start)
{
    return QStringDecoder(QStringConverter::encodingForData(start).value_or(QStringConverter::Utf8));
}

QString withPlainLineEnds(QString text)
{
    return text.replace("\r\n", "\n").replace('\r', '\n');
}

QString shortened(const QString &text, qsizetype length)
{
    if (text.size() <= length)
        return text;
    const bool splitsPair = text[length - 1].isLowSurrogate();
    return text.left(length - (splitsPair ? 2 : 1)) + "…";
}

QString counted(qint64 count, const QString &noun)
{
    return compose(count == 1 ? "%1 %2" : "%1 %2s", count, noun);
}

QString byteLimit(qint64 bytes)
{
    if (bytes % limits::mebibyte == 0)
        return compose("%1 MiB", bytes / limits::mebibyte);
    if (bytes % limits::kibibyte == 0)
        return compose("%1 KiB", bytes / limits::kibibyte);
    return counted(bytes, "byte");
}

QString byteSize(qint64 bytes)
{
    return bytes < 1000 ? compose("%1 B", bytes)
                        : QLocale::c().formattedDataSize(bytes, 1, QLocale::DataSizeSIFormat);
}

QString closestWord(const QString &word, const QStringList &candidates)
{
    QString closest;
    qsizetype best = std::min<qsizetype>(3, word.size() / 2 + 1);
    for (const QString &candidate : candidates) {
        const qsizetype distance = editDistance(word.toLower(), candidate.toLower());
        if (distance < best) {
            best = distance;
            closest = candidate;
        }
    }
    return closest;
}

QString nearWordHint(const QString &word, const QStringList &known, const QString &lead)
{
    const QString meant = closestWord(shortened(word, 100), known);
    return meant.isEmpty() ? compose("%1 %2.", lead, known.join(", "))
                           : compose("Did you mean \"%1\"?", meant);
}

QString shellQuoted(const QString &word)
{
    static const QRegularExpression plain(R"(\A[A-Za-z0-9_@%+=:,./-]+\z)");
    if (plain.match(word).hasMatch())
        return word;
    return '\'' + QString(word).replace('\'', "'\\''") + '\'';
}

Failure newerFormat(const QString &what, const QString &version, int newest, const QString &place)
{
    return fail(
        ErrorCode::NewerFormat,
        compose("%1 has format version %2, and this EnvStudio reads only up to %3.", what, version, newest),
        "Update EnvStudio to open it.", place);
}

} // namespace es
