#pragma once

#include "core/check/report.h"
#include "widgets/controls/rowtable.h"

namespace es {

/// A finding, or a check that has none.
struct CheckRow
{
    CheckResult::Status status() const;
    ui::Tone tone() const;
    /// With a sign, since colour is not enough.
    QString statusText() const;

    CheckResult result;
    std::optional<Finding> finding = {};
    /// From the project's folder on.
    QString place = {};
};

/// A report's rows, the worst first.
class CheckList : public RowTable
{
    Q_OBJECT

public:
    CheckList();

    /// The selection stays on its check.
    /// What was played before the last save is dimmed.
    void setReport(const CheckReport &report, bool isOutdated);
    std::optional<CheckRow> current() const;
    void selectWorst();

signals:
    /// current() may be another.
    void chosen();

private:
    QString cellText(int row, int column) const;

    std::vector<CheckRow> m_rows;
    /// Otherwise the selection follows the first row.
    bool m_wasPicked = false;
    bool m_isBeingSet = false;
    bool m_isOutdated = false;
};

} // namespace es
