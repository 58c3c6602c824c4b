#include "checklist.h"

#include "core/base/text.h"
#include "core/check/reportformats.h"

#include <QHeaderView>

namespace es {

CheckResult::Status CheckRow::status() const
{
    return !finding             ? result.status
           : finding->isWarning ? CheckResult::Status::Warned
                                : CheckResult::Status::Failed;
}

ui::Tone CheckRow::tone() const
{
    using enum ui::Tone;
    return std::array{Bad, Warning, Good, Quiet, Quiet}.at(static_cast<std::size_t>(status()));
}

QString CheckRow::statusText() const
{
    return QStringList{CheckList::tr("●  Failed"), CheckList::tr("▲  Warning"), CheckList::tr("✓  Passed"),
                       CheckList::tr("–  Skipped"), CheckList::tr("○  Waiting")}
        .at(static_cast<int>(status()));
}

CheckList::CheckList() : RowTable(tr("Checks"), std::bind_front(&CheckList::cellText, this))
{
    setFont(theme::font(theme::Font::Body));
    setColumns({{tr("Outcome"), theme::numberColumnWidth + theme::sectionGap}, {tr("Check")}});
    horizontalHeader()->hide();
    setTones([this](int row, int column) {
        const CheckRow &shown = m_rows.at(row);
        if (m_isOutdated && shown.result.info().level > CheckLevel::Static)
            return ui::Tone::Quiet;
        return column == 0                                                      ? shown.tone()
               : shown.finding || shown.status() == CheckResult::Status::Passed ? ui::Tone::Normal
                                                                                : ui::Tone::Quiet;
    });
    connect(this, &RowTable::selectedRowsChanged, this, [this] {
        if (m_isBeingSet)
            return;
        m_wasPicked = true;
        emit chosen();
    });
}

void CheckList::setReport(const CheckReport &report, bool isOutdated)
{
    m_isOutdated = isOutdated;
    std::vector<CheckRow> rows;
    for (const CheckResult &result : report.results) {
        const CheckResult bare{result.check, result.status, result.note};
        if (result.findings.empty())
            rows.push_back({bare});
        for (const Finding &finding : result.findings)
            rows.push_back({bare, finding, shortPlace(report, finding)});
    }
    std::ranges::stable_sort(rows, {}, &CheckRow::status);
    QStringList keys;
    for (const CheckRow &row : rows)
        keys.append(
            compose("%1 %2", row.result.info().id, keys.filter(QString(row.result.info().id) + ' ').size()));

    m_isBeingSet = true;
    // The table asks for cells while rows come and go.
    m_rows = rows;
    setKeys(keys);
    if (!m_wasPicked || selectedKeys().isEmpty())
        selectRow(0);
    m_isBeingSet = false;
    emit chosen();
}

std::optional<CheckRow> CheckList::current() const
{
    const int row = selectionModel()->selectedRows().value(0).row();
    return row >= 0 && row < std::ssize(m_rows) ? std::optional(m_rows[row]) : std::nullopt;
}

void CheckList::selectWorst()
{
    selectRow(0);
    m_wasPicked = false;
}

QString CheckList::cellText(int row, int column) const
{
    if (row >= std::ssize(m_rows))
        return {};
    const CheckRow &shown = m_rows[row];
    return column == 0     ? shown.statusText()
           : shown.finding ? shown.finding->error.message
                           : QString(shown.result.info().title);
}

} // namespace es
