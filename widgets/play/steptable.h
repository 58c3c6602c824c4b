#pragma once

#include "core/studio/timeline.h"
#include "widgets/controls/rowtable.h"

#include <QCache>

namespace es {

/// One row for each turn of the timeline. Its current row is the cursor.
class StepTable : public RowTable
{
    Q_OBJECT

public:
    enum ColumnIndex { Number, Action, Observation, Reward, Return, Time };

    explicit StepTable(Timeline &timeline);

private:
    struct Captions
    {
        QString action;
        QString observation;
    };

    static Captions captionsOf(const Turn &turn);
    QString text(int row, int column);
    /// An ellipsis while a large turn is read.
    Captions captions(int row);

    Timeline &m_timeline;
    QCache<int, Captions> m_captions{1000};
    LatestOnly m_reading{this};
};

} // namespace es
