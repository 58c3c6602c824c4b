#pragma once

#include "core/studio/target/opentarget.h"
#include "widgets/controls/rowtable.h"

#include <QCache>

namespace es {

/// One row for each turn of the timeline. Its current row is the cursor. In the live episode it also has what
/// each step printed, and marks the first change of a replay.
class StepTable : public RowTable
{
    Q_OBJECT

public:
    enum ColumnIndex { Number, Action, Observation, Reward, Return, Time, Printed, Words };
    enum class Width { Full, Narrow };

    StepTable(OpenTarget &openTarget, Width width);

private:
    struct Captions
    {
        QString action;
        QString observation;
        QString words = {};
    };

    static Captions captionsOf(const Turn &turn, const Turn &before);
    QString text(int row, int column);
    /// The captions are an ellipsis while a large turn is being read.
    Captions captions(int row);

    /// Null unless the shown episode is a replay that diverged.
    const Divergence *firstChange() const;
    void followLiveEpisode();
    void showWords(bool shows);
    void keepCaptions(int row, const Captions &captions);

    PlayModel &m_play;
    RunLog &m_log;
    Timeline &m_timeline;
    const Width m_width;
    int m_markedStep = -1;
    bool m_showsPages = false;
    QCache<int, Captions> m_captions{1000};
    LatestOnly m_reading{this};
};

} // namespace es
