#include "outputfeed.h"

#include "core/base/childprocess.h"
#include "core/base/limits.h"
#include "core/base/text.h"

namespace es {
namespace {

constexpr qsizetype keptBytes = 32 * limits::kibibyte;

} // namespace

OutputFeed::OutputFeed(bool keepsAll, QObject *parent) : QObject(parent), m_keepsAll(keepsAll) {}

void OutputFeed::add(const QByteArray &bytes)
{
    m_bytes += bytes;
    m_hasGrown = true;
    if (m_keepsAll)
        return release(m_bytes.size() > keptBytes && !m_bytes.contains('\n'));
    if (m_bytes.size() > 4 * keptBytes)
        leaveOut(keptBytes, m_bytes.size() - keptBytes);
    if (!m_pace.isActive())
        m_pace.start();
}

// Whole lines go, since half of a secret would no longer be recognised.
void OutputFeed::leaveOut(qsizetype from, qsizetype to)
{
    from = m_bytes.lastIndexOf('\n', from - 1) + 1;
    from = m_gap < 0 ? from : std::min(from, m_gap);
    const qsizetype end = m_bytes.indexOf('\n', to - 1) + 1;
    to = std::max(end > 0 ? end : to, m_gap);
    m_linesLeftOut += std::count(m_bytes.begin() + from, m_bytes.begin() + to, '\n');
    m_bytes.remove(from, to - from);
    m_gap = from;
}

void OutputFeed::release(bool withUnfinished)
{
    if (!m_keepsAll && m_bytes.count('\n') > mostLinesAtOnce) {
        qsizetype from = 0;
        qsizetype to = m_bytes.size();
        for (qsizetype line = 0; line < mostLinesAtOnce / 2; ++line) {
            from = m_bytes.indexOf('\n', from) + 1;
            to = m_bytes.lastIndexOf('\n', to - 1);
        }
        leaveOut(from, to);
    }
    const qsizetype size = withUnfinished ? m_bytes.size() : m_bytes.lastIndexOf('\n') + 1;
    const QByteArray bytes = m_bytes.left(size);
    const qsizetype gap = std::exchange(m_gap, -1);
    const qint64 leftOut = std::exchange(m_linesLeftOut, 0);
    m_bytes.remove(0, size);
    if (!m_bytes.isEmpty() && !m_pace.isActive())
        m_pace.start();

    for (qsizetype start = 0; start <= size;) {
        if (start == gap)
            emit lineRead(
                compose("[%1 left out]", leftOut > 0 ? counted(leftOut, "line") : "Part of a line"));
        const qsizetype end = bytes.indexOf('\n', start) < 0 ? size : bytes.indexOf('\n', start);
        if (start < size)
            emit lineRead(printedLine(bytes.mid(start, end - start)));
        start = end + 1;
    }
}

} // namespace es
