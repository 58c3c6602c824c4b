#include "outcometable.h"

#include "core/base/text.h"
#include "core/eval/regradereport.h"
#include "core/eval/runreport.h"

#include <QHeaderView>
#include <QScrollBar>

namespace es {
namespace {

constexpr int partColumnWidth = theme::numberColumnWidth * 4 / 3;

/// The first reward parts that have no sub-parts. The CSV and an episode's details have every part.
std::vector<std::string> partsWithColumns(const EvalRun &run)
{
    constexpr std::size_t most = 8;
    std::vector<std::string> leaves = run.partPaths();
    std::erase_if(leaves, [&](const std::string &path) {
        return std::ranges::any_of(run.partPaths(),
                                   [&](const std::string &other) { return other.starts_with(path + '.'); });
    });
    leaves.resize(std::min(most, leaves.size()));
    return leaves;
}

/// noNumber unless both episodes are scored. A policy's failure has a stand-in return that depends on the
/// rest of its run, so subtracting from it could show a crash as a gain.
double changeOfReturn(const Outcome *before, const Outcome &after)
{
    return before && after.isScored() ? after.total - before->total : noNumber;
}

} // namespace

OutcomeTable::OutcomeTable(RunStore &store)
    : RowTable(tr("Episodes of the run"), std::bind_front(&OutcomeTable::text, this),
               tr("No episode has ended yet.")),
      m_store(store)
{
    setFocusPolicy(Qt::StrongFocus);
    setTones(std::bind_front(&OutcomeTable::tone, this));
    horizontalHeader()->setSectionsClickable(true);
    // A click on a heading would otherwise select its column, and with that every row.
    disconnect(horizontalHeader(), &QHeaderView::sectionPressed, this, nullptr);
    connect(horizontalHeader(), &QHeaderView::sectionClicked, this, [this](int column) {
        if (column != Open)
            sortBy(static_cast<ColumnIndex>(column));
    });
    connect(this, &QAbstractItemView::activated, this, &OutcomeTable::openWanted);
    connect(this, &QAbstractItemView::clicked, this, [this](const QModelIndex &cell) {
        if (cell.column() == Open)
            emit openWanted();
    });
    connect(&store, &RunStore::shownReplaced, this, [this] {
        m_order.clear();
        setRowCount(0);
        layOutColumns();
    });
    connect(&store, &RunStore::scored, this, &OutcomeTable::arrange);
    layOutColumns();
}

const Outcome *OutcomeTable::outcomeAt(int row) const
{
    return row >= 0 && row < std::ssize(m_order) ? &m_store.shown()->outcomes()[m_order[row]] : nullptr;
}

const Outcome *OutcomeTable::counterpartOf(const Outcome &outcome) const
{
    const SharedRun &baseline = m_store.baseline();
    const qint64 first = baseline ? baseline->firstEpisodeLike(*m_store.shown(), outcome.episode) : -1;
    const qint64 rollout = outcome.episode % m_store.shown()->settings().rollouts;
    const Outcome *found =
        first >= 0 && rollout < baseline->settings().rollouts ? baseline->find(first + rollout) : nullptr;
    return found && found->isScored() ? found : nullptr;
}

QString OutcomeTable::headingOf(ColumnIndex column) const
{
    if (column > Open)
        return toQString(m_parts.at(column - Open - 1)).section('.', -1);
    return QStringList{m_store.shown() && m_store.shown()->settings().hasTasks() ? tr("Task") : tr("Seed"),
                       tr("End"),
                       tr("Before"),
                       tr("Return"),
                       tr("Change"),
                       tr("Steps"),
                       tr("Remark"),
                       {}}
        .at(column);
}

void OutcomeTable::selectEpisode(qint64 episode)
{
    const auto row = std::ranges::find(
        m_order, episode, [this](int place) { return m_store.shown()->outcomes()[place].episode; });
    if (row == m_order.end())
        return;
    setCurrentIndex(model()->index(static_cast<int>(row - m_order.begin()), 0));
    scrollTo(currentIndex(), PositionAtTop);
}

void OutcomeTable::sortBy(ColumnIndex column)
{
    m_isDescending =
        column == m_sortColumn ? !m_isDescending : column == Change || column == End || column == Remark;
    m_sortColumn = column;
    layOutColumns();
    arrange();
    scrollToTop();
}

void OutcomeTable::layOutColumns()
{
    constexpr int number = theme::numberColumnWidth;
    const SharedRun &run = m_store.shown();
    m_parts = run ? partsWithColumns(*run) : std::vector<std::string>();
    if (m_sortColumn > Open + std::ssize(m_parts))
        m_sortColumn = Seed;
    std::vector<Column> columns{
        {{}, run && run->settings().isByTask() ? number * 3 / 2 : number * 5 / 6, false, ui::Tone::Quiet},
        {{}, number * 4 / 3},
        {{}, number + theme::gap, true, ui::Tone::Quiet},
        {{}, number + theme::gap, true},
        {{}, number + theme::gap, true},
        {{}, number - theme::gap, true},
        {{}, 0, false, ui::Tone::Quiet},
        {{}, number - theme::gap, true}};
    columns.resize(columns.size() + m_parts.size(), {{}, partColumnWidth, true, ui::Tone::Quiet});
    for (int column = Seed; column < std::ssize(columns); ++column) {
        columns[column].heading = headingOf(static_cast<ColumnIndex>(column))
                                  + (column != m_sortColumn ? ""
                                     : m_isDescending       ? " ↓"
                                                            : " ↑");
    }
    setColumns(columns);
    horizontalHeader()->moveSection(horizontalHeader()->visualIndex(Remark), Before);
    horizontalHeader()->moveSection(horizontalHeader()->visualIndex(Open), horizontalHeader()->count() - 1);
    setColumnHidden(Steps, m_compares);
    setColumnHidden(Before, !m_compares);
    setColumnHidden(Change, !m_compares);
    showPartsThatFit();
}

void OutcomeTable::showPartsThatFit()
{
    int room = viewport()->width() - theme::numberColumnWidth;
    for (int column = Seed; column <= Open; ++column)
        room -= column == Remark ? 0 : columnWidth(column);
    for (int part = 0; part < std::ssize(m_parts); ++part)
        setColumnHidden(Open + 1 + part, m_compares || room < (part + 1) * partColumnWidth);
}

QString OutcomeTable::hiddenPartsText(const Outcome &outcome) const
{
    QStringList parts;
    for (int column = Open + 1; column <= Open + std::ssize(m_parts); ++column) {
        if (isColumnHidden(column))
            parts << compose("%1 %2", headingOf(static_cast<ColumnIndex>(column)),
                             scoreText(outcome.partScore(m_parts[column - Open - 1])));
    }
    return parts.join(", ");
}

void OutcomeTable::resizeEvent(QResizeEvent *event)
{
    RowTable::resizeEvent(event);
    showPartsThatFit();
}

// An episode that has no value in the sorted column goes last, in both directions.
double OutcomeTable::sortKey(const Outcome &outcome) const
{
    const Outcome *before =
        m_sortColumn == Before || m_sortColumn == Change ? counterpartOf(outcome) : nullptr;
    const double total = m_store.scores().returnOf(outcome);
    const double earlier = before ? before->total : noNumber;
    const bool isSuccess = m_sortColumn == End && outcome.isSuccess(m_store.scores().successRule);
    const std::array keys{static_cast<double>(outcome.episode),
                          isSuccess ? -1.0 : static_cast<double>(outcome.end),
                          earlier,
                          total,
                          std::abs(changeOfReturn(before, outcome)),
                          static_cast<double>(outcome.steps),
                          outcome.isScored() ? outcome.invalid : std::numeric_limits<double>::max()};
    const double key =
        m_sortColumn > Open ? outcome.partScore(m_parts.at(m_sortColumn - Open - 1)) : keys.at(m_sortColumn);
    return std::isnan(key) ? std::numeric_limits<double>::infinity() : m_isDescending ? -key : key;
}

void OutcomeTable::arrange()
{
    const SharedRun &run = m_store.shown();
    const int chosen = current() ? m_order[currentIndex().row()] : -1;
    if (const bool compares = m_store.baseline() != nullptr;
        std::exchange(m_compares, compares) != compares) {
        m_sortColumn = compares ? Change : Seed;
        m_isDescending = compares;
        layOutColumns();
    } else if (run && partsWithColumns(*run) != m_parts) {
        layOutColumns();
    }
    std::vector<std::tuple<double, qint64, int>> keyed;
    if (run) {
        keyed.reserve(run->outcomes().size());
        for (const Outcome &outcome : run->outcomes())
            keyed.emplace_back(sortKey(outcome), outcome.episode, static_cast<int>(keyed.size()));
    }
    std::ranges::sort(keyed);
    m_order.clear();
    for (const auto &[key, episode, place] : keyed)
        m_order.push_back(place);
    setRowCount(static_cast<int>(m_order.size()));

    const int scrolled = verticalScrollBar()->value();
    setCurrentIndex(model()->index(
        chosen < 0 ? -1 : static_cast<int>(std::ranges::find(m_order, chosen) - m_order.begin()), 0));
    verticalScrollBar()->setValue(scrolled);
}

QString OutcomeTable::text(int row, int column) const
{
    const Outcome *outcome = outcomeAt(row);
    if (!outcome)
        return {};
    const Outcome *before = counterpartOf(*outcome);
    const double total = m_store.scores().returnOf(*outcome);
    const double change = changeOfReturn(before, *outcome);
    const RunSettings &settings = m_store.shown()->settings();
    switch (column) {
    case Seed:
        return settings.taskOf(outcome->episode).id
               + (settings.rollouts > 1 ? compose(" #%1", outcome->episode % settings.rollouts + 1)
                                        : QString());
    case End:
        return outcome->isSuccess(m_store.scores().successRule)
                   ? tr("✓ Success")
                   : (outcome->isScored() ? "  " : "✕ ") + endText(*outcome);
    case Before:
        return scoreText(before ? before->total : noNumber);
    case Return:
        return scoreText(total);
    case Change:
        return (change > 0 ? "+" : "") + scoreText(change);
    case Steps:
        return toQString(outcome->steps);
    case Remark:
        if (outcome->hasDiverged)
            return tr("An observation has changed");
        if (const QString moved = before ? movedPartText(*before, *outcome) : QString(); !moved.isEmpty())
            return moved;
        if (!std::isnan(outcome->outOfRange))
            return tr("A reward of %1 is out of range").arg(outcome->outOfRange);
        if (outcome->isFinished() && outcome->isUnscored)
            return tr("Its reward is null or NaN");
        if (outcome->isScored() && outcome->invalid > 0)
            return counted(outcome->invalid, "invalid answer");
        return outcome->error.isEmpty() && !m_compares ? hiddenPartsText(*outcome) : outcome->error;
    case Open:
        return tr("Play ›");
    default:
        return scoreText(outcome->partScore(m_parts.at(column - Open - 1)));
    }
}

std::optional<ui::Tone> OutcomeTable::tone(int row, int column) const
{
    const Outcome *outcome = outcomeAt(row);
    if (outcome && column == End && outcome->isSuccess(m_store.scores().successRule))
        return ui::Tone::Good;
    if (outcome && column == End && (outcome->end != Outcome::End::Done || outcome->isUnscored))
        return outcome->isScored() ? ui::Tone::Warning : ui::Tone::Bad;
    const double change =
        outcome && column == Change ? changeOfReturn(counterpartOf(*outcome), *outcome) : noNumber;
    if (!std::isnan(change) && change != 0)
        return change > 0 ? ui::Tone::Good : ui::Tone::Bad;
    return std::nullopt;
}

} // namespace es
