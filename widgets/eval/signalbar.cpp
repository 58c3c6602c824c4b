#include "signalbar.h"

#include "core/base/text.h"
#include "core/eval/taskreport.h"
#include "widgets/controls/controls.h"

#include <QPainter>

namespace es {

SignalBar::SignalBar()
{
    setAccessibleName(tr("Learning signal"));
    setFixedHeight(2 * theme::rowHeight + theme::unit);
}

void SignalBar::setScores(const TaskScores &tasks)
{
    using enum TaskScore::Group;
    m_headline = signalText(tasks);
    m_total = std::ssize(tasks.all);
    m_counts.clear();
    for (const TaskScore::Group group : {NeverSolved, Signal, AlwaysSolved, SameReturn, Unknown})
        m_counts.emplace_back(group, tasks.count(group));
    setAccessibleDescription(m_headline + '\n' + groupsText(tasks));
    setToolTip(
        ui::plainToolTip(tr("%1.\nWhere all rollouts of a task score the same, GRPO learns nothing from it.")
                             .arg(groupsText(tasks))));
    setHidden(m_headline.isEmpty());
    update();
}

void SignalBar::paintEvent(QPaintEvent * /*event*/)
{
    const theme::Colors &colors = theme::colors();
    QPainter painter(this);
    painter.setFont(theme::font(theme::Font::Strong));
    painter.drawText(QRect(0, 0, width(), theme::rowHeight), Qt::AlignVCenter, m_headline);
    painter.setFont(theme::font(theme::Font::Body));
    QStringList unlabelled;
    QRectF part(0, height() - theme::rowHeight, 0, theme::rowHeight);
    for (const auto &[group, count] : m_counts) {
        if (count == 0)
            continue;
        const bool givesSignal = group == TaskScore::Group::Signal;
        const bool isNever = group == TaskScore::Group::NeverSolved;
        part.setWidth(width() * static_cast<double>(count) / static_cast<double>(m_total));
        painter.fillRect(part.adjusted(0, 0, -2, 0), givesSignal ? colors.primary
                                                     : isNever   ? colors.changed
                                                                 : colors.divider);
        painter.setPen(givesSignal ? colors.onPrimary : isNever ? colors.warning : colors.text);
        const QString label = compose("%1: %2", groupText(group), count);
        const bool fits = fontMetrics().horizontalAdvance(label) < part.width();
        painter.drawText(part, Qt::AlignCenter, fits ? label : toQString(count));
        if (!fits)
            unlabelled << label;
        part.moveLeft(part.right());
    }
    const int taken =
        QFontMetrics(theme::font(theme::Font::Strong)).horizontalAdvance(m_headline) + theme::margin;
    painter.setPen(colors.quiet);
    painter.drawText(QRect(0, 0, width(), theme::rowHeight), Qt::AlignVCenter | Qt::AlignRight,
                     fontMetrics().elidedText(unlabelled.join(" · "), Qt::ElideRight, width() - taken));
}

} // namespace es
