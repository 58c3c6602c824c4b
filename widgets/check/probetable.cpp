#include "probetable.h"

#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>

namespace es {

class ProbeTable::BarPainter : public QStyledItemDelegate
{
public:
    explicit BarPainter(ProbeTable *table) : QStyledItemDelegate(table), m_table(*table) {}

    void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        constexpr double thickness = 6;
        const std::vector<ProbeScore> &scores = m_table.m_scores;
        if (index.row() >= std::ssize(scores))
            return;
        const auto [lowest, highest] = std::ranges::minmax(scores, {}, &ProbeScore::meanReturn);
        const double start = std::min(0.0, lowest.meanReturn);
        const double span = std::max(0.0, highest.meanReturn) - start;
        const theme::Colors &colors = theme::colors();
        const std::array tones{colors.text, colors.placeholder, colors.good, colors.warning, colors.bad};
        QRectF bar(option.rect.left() + theme::gap, option.rect.center().y() - thickness / 2 + 1,
                   option.rect.width() - theme::margin, thickness);
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(Qt::NoPen);
        painter->setBrush(colors.divider);
        painter->drawRoundedRect(bar, thickness / 2, thickness / 2);
        bar.setWidth(span > 0 ? bar.width() * (scores[index.row()].meanReturn - start) / span : 0);
        painter->setBrush(tones.at(static_cast<std::size_t>(m_table.m_tones[index.row()])));
        painter->drawRoundedRect(bar, thickness / 2, thickness / 2);
        painter->restore();
    }

private:
    const ProbeTable &m_table;
};

ProbeTable::ProbeTable() : RowTable(tr("Every probe"), std::bind_front(&ProbeTable::text, this))
{
    setFont(theme::font(theme::Font::Body));
    setColumns({{tr("Answer")},
                {{}},
                {tr("Mean return"), theme::numberColumnWidth * 4 / 3, true},
                {tr("Full credit"), theme::numberColumnWidth * 3 / 2, true}});
    setItemDelegateForColumn(Bar, new BarPainter(this));
    setSelectionMode(NoSelection);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setTones([this](int row, int column) {
        return column == FullCredit && row < std::ssize(m_tones) && m_tones[row] != ui::Tone::Quiet
                   ? m_tones[row]
                   : ui::Tone::Normal;
    });
}

void ProbeTable::setReport(const CheckReport &report)
{
    m_scores = report.audit.probes;
    m_tones.clear();
    for (const ProbeScore &score : m_scores) {
        const CheckResult *result = score.probe ? report.resultOf(*score.probe) : nullptr;
        m_tones.push_back(!score.probe                                              ? ui::Tone::Good
                          : result && result->status == CheckResult::Status::Failed ? ui::Tone::Bad
                          : result && result->status == CheckResult::Status::Warned ? ui::Tone::Warning
                                                                                    : ui::Tone::Quiet);
    }
    setRowCount(static_cast<int>(m_scores.size()));
    refresh();
    setFixedHeight(horizontalHeader()->sizeHint().height() + verticalHeader()->length() + theme::unit);
}

QString ProbeTable::text(int row, int column) const
{
    if (row >= std::ssize(m_scores))
        return {};
    const ProbeScore &score = m_scores[row];
    return column == Answer       ? score.name
           : column == Mean       ? QString::number(score.meanReturn, 'f', 2)
           : column == FullCredit ? tr("%1 of %2").arg(score.fullCredit).arg(score.tasks)
                                  : QString();
}

} // namespace es
