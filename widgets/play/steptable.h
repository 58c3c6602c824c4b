#pragma once

#include "core/shapes/moves.h"
#include "core/studio/debug/debugmodel.h"
#include "widgets/controls/rowtable.h"

#include <QCache>
#include <span>

namespace es {

/// One row for each turn of the timeline, and for each step that failed. Its current row is the cursor. In
/// the live episode it also has what each step printed, and marks the first change of a replay.
class StepTable : public RowTable
{
    Q_OBJECT

public:
    enum ColumnIndex { Number, Action, Observation, Reward, Return, Time, Printed, Words };
    enum class Width { Full, Narrow };

    /// `debugStep` is in each row's context menu.
    StepTable(DebugModel &debug, QAction *debugStep, Width width);

private:
    struct Captions
    {
        QString action;
        QString observation;
        QString words = {};
    };

    static Captions captionsOf(const Turn &turn, const Turn &before,
                               const std::optional<Directions> &directions);
    /// Empty unless the live episode is on show.
    std::span<const PlayModel::FailedStep> failedSteps() const;
    int rowOf(int turn) const;
    /// The turn of the row. For the row of a failed step, the turn before it and that step.
    std::pair<int, const PlayModel::FailedStep *> contentOf(int row) const;
    void countRows();
    QString text(int row, int column);
    /// The captions are an ellipsis while a large turn is being read.
    Captions captions(int index);

    /// Null unless the shown episode is a replay that diverged.
    const Divergence *firstChange() const;
    void followLiveEpisode();
    void showWords(bool shows);
    void keepCaptions(int index, const Captions &captions);

    PlayModel &m_play;
    RunLog &m_log;
    Timeline &m_timeline;
    const Width m_width;
    int m_markedRow = -1;
    std::optional<Directions> m_directions;
    bool m_showsPages = false;
    QCache<int, Captions> m_captions{1000};
    LatestOnly m_reading{this};
};

} // namespace es
