#include "runlog.h"

#include "core/base/text.h"

namespace es {

RunLog::RunLog()
{
    m_pace.setSingleShot(true);
    m_pace.setInterval(std::chrono::milliseconds(40));
    m_pace.callOnTimeout(this, &RunLog::changed);
}

void RunLog::append(const QString &text)
{
    constexpr qsizetype longestLine = 2000;
    if (m_lines.size() == mostLines)
        m_lines.pop_front();
    m_lines.push_back({shortened(text, longestLine)});
    m_linesInTurn = std::min(m_linesInTurn + 1, m_lines.size());
    announce();
}

void RunLog::clear()
{
    m_lines.clear();
    m_byStep.clear();
    m_linesInTurn = 0;
    announce();
}

void RunLog::endTurn(int step)
{
    constexpr qsizetype keptLength = 1500;
    constexpr std::size_t keptSteps = 5000;
    const bool forgets = step == 0 && !m_byStep.empty();
    if (forgets)
        m_byStep.clear();
    QString printed;
    for (std::size_t index = m_lines.size() - m_linesInTurn; index < m_lines.size(); ++index) {
        m_lines[index].step = step;
        if (printed.size() <= keptLength)
            printed += m_lines[index].text + '\n';
    }
    if (std::exchange(m_linesInTurn, 0) > 0)
        m_byStep[step] = shortened(printed.chopped(1), keptLength);
    if (m_byStep.size() > keptSteps)
        m_byStep.erase(m_byStep.begin());
    if (forgets || !printed.isEmpty())
        announce();
}

QString RunLog::printedAt(int step) const
{
    const auto found = m_byStep.find(step);
    return found == m_byStep.end() ? QString() : found->second;
}

void RunLog::announce()
{
    if (!m_pace.isActive())
        m_pace.start();
}

} // namespace es
