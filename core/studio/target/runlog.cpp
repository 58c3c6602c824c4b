#include "runlog.h"

#include "core/base/text.h"

namespace es {
namespace {

constexpr qsizetype keptOfATurn = 1500;

} // namespace

void RunLog::append(const QString &text)
{
    constexpr qsizetype longestLine = 2000;
    if (m_lines.size() == mostLines)
        m_lines.pop_front();
    m_lines.push_back({shortened(text, longestLine)});
    if (m_printedInTurn.size() <= keptOfATurn)
        m_printedInTurn += m_lines.back().text + '\n';
    m_linesInTurn = std::min(m_linesInTurn + 1, m_lines.size());
    announce();
}

void RunLog::clear()
{
    m_lines.clear();
    m_byStep.clear();
    beginTurn();
    announce();
}

void RunLog::beginTurn()
{
    m_linesInTurn = 0;
    m_printedInTurn.clear();
}

void RunLog::endTurn(int step)
{
    constexpr std::size_t keptSteps = 5000;
    if (m_linesInTurn > 0 || (step == 0 && !m_byStep.empty()))
        announce();
    if (step == 0)
        m_byStep.clear();
    for (std::size_t index = m_lines.size() - m_linesInTurn; index < m_lines.size(); ++index)
        m_lines[index].step = step;
    if (m_linesInTurn > 0)
        m_byStep[step] = shortened(m_printedInTurn.chopped(1), keptOfATurn);
    if (m_byStep.size() > keptSteps)
        m_byStep.erase(m_byStep.begin());
    beginTurn();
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
