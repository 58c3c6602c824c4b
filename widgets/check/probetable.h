#pragma once

#include "core/check/report.h"
#include "widgets/controls/rowtable.h"

namespace es {

/// The mean return of the reference and of each probe's best answer, as bars. It is as high as its rows.
class ProbeTable : public RowTable
{
    Q_OBJECT

public:
    ProbeTable();

    void setReport(const CheckReport &report);

private:
    enum Column { Answer, Bar, Mean, FullCredit };
    class BarPainter;

    QString text(int row, int column) const;

    std::vector<ProbeScore> m_scores;
    /// For each score: good for the reference, and otherwise by its check's outcome.
    std::vector<ui::Tone> m_tones;
};

} // namespace es
