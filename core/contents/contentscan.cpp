#include "contentscan.h"

#include "core/base/text.h"
#include "core/base/tokens.h"

namespace es {
namespace {

// Longer than any token, so that one across two pieces is seen whole.
constexpr qsizetype overlap = 4096;
constexpr std::size_t mostLeaks = 10;

/// The runs of ASCII that could hold a token, a line each. Weights have next to none, so this is quick.
QString stringsIn(const QByteArray &bytes)
{
    constexpr qsizetype shortest = 16;
    const auto isText = [&](qsizetype at) {
        return (bytes[at] >= ' ' && bytes[at] <= '~') || bytes[at] == '\n';
    };
    QByteArray strings;
    for (qsizetype start = 0; start + shortest <= bytes.size();) {
        // From the far end, so that most bytes are never looked at.
        qsizetype end = start + shortest;
        qsizetype first = end;
        while (first > start && isText(first - 1))
            --first;
        if (first > start) {
            start = first;
            continue;
        }
        while (end < bytes.size() && isText(end))
            ++end;
        strings.append(QByteArrayView(bytes).sliced(start, end - start)).append('\n');
        start = end;
    }
    return QString::fromLatin1(strings);
}

} // namespace

bool ContentScan::add(const QByteArray &piece)
{
    if (!m_decoder) {
        m_isBinary = !QStringConverter::encodingForData(piece) && piece.left(overlap).contains('\0');
        m_decoder = decoderFor(piece);
    }
    m_isBinary ? addBinary(piece) : addText(piece);
    return m_found.size() < (m_isBinary ? 1 : mostLeaks);
}

void ContentScan::addText(const QByteArray &piece)
{
    const qsizetype done = std::max<qsizetype>(0, m_text.size() - overlap);
    m_firstLine += QStringView(m_text).left(done).count('\n');
    m_text = m_text.mid(done) + QString((*m_decoder)(piece));
    // A pair of surrogates that was cut in two would make the whole text unfit for matching.
    if (!m_text.isEmpty() && m_text.front().isLowSurrogate())
        m_text.remove(0, 1);
    const auto note = [this](qsizetype position, const QString &kind) {
        if (m_found.size() < mostLeaks)
            m_found.try_emplace(m_firstLine + QStringView(m_text).left(position).count('\n'), kind);
    };
    for (const auto &[description, value] : m_known.asKeyValueRange()) {
        if (const qsizetype at = m_text.indexOf(value); at >= 0)
            note(at, description);
    }
    forEachToken(m_text.isValidUtf16() ? m_text : QString::fromLatin1(m_text.toLatin1()), TokenEdges::OfWords,
                 note);
}

void ContentScan::addBinary(const QByteArray &piece)
{
    m_bytes = m_bytes.right(overlap) + piece;
    for (const auto &[description, value] : m_known.asKeyValueRange()) {
        if (m_bytes.contains(value.toUtf8()))
            m_found.try_emplace(0, description);
    }
    forEachToken(stringsIn(m_bytes), TokenEdges::Unmarked,
                 [this](qsizetype, const QString &kind) { m_found.try_emplace(0, kind); });
}

} // namespace es
