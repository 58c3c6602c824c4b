#pragma once

#include "core/studio/eval/runstore.h"
#include "widgets/controls/rowtable.h"

namespace es {

/// The episodes of the run on show or, in a comparison, their pairs. A click on a heading sorts it.
class OutcomeTable : public RowTable
{
    Q_OBJECT

public:
    /// The parts of the reward have the columns after Open, and are shown before it.
    enum ColumnIndex : int { Seed, End, Before, Return, Change, Steps, Remark, Open };

    explicit OutcomeTable(RunStore &store);

    /// Null if no row is current.
    const Outcome *current() const { return outcomeAt(currentIndex().row()); }
    /// The baseline's episode with the same task and rollout; null unless that is scored.
    const Outcome *counterpartOf(const Outcome &outcome) const;

    void selectEpisode(qint64 episode);
    /// Reverses the order if the table is already sorted by `column`.
    void sortBy(ColumnIndex column);
    QString headingOf(ColumnIndex column) const;

signals:
    void openWanted();

protected:
    void resizeEvent(QResizeEvent *event) override;

private:
    void showPartsThatFit();
    QString hiddenPartsText(const Outcome &outcome) const;
    const Outcome *outcomeAt(int row) const;
    double sortKey(const Outcome &outcome) const;
    QString text(int row, int column) const;
    std::optional<ui::Tone> tone(int row, int column) const;
    void layOutColumns();
    void arrange();

    RunStore &m_store;
    /// For each row, its index in the run's outcomes.
    std::vector<int> m_order;
    ColumnIndex m_sortColumn = Seed;
    bool m_isDescending = false;
    bool m_compares = false;
    /// The paths of the parts that have columns.
    std::vector<std::string> m_parts;
};

} // namespace es
