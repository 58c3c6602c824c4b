#pragma once

#include "core/check/report.h"
#include "widgets/controls/rowtable.h"

namespace es {

/// A finding, or a check that has none.
struct CheckRow
{
    CheckResult::Status status() const;
    ui::Tone tone() const;
    /// The text includes a symbol, since colour alone is not enough.
    QString statusText() const;

    CheckResult result;
    std::optional<Finding> finding = {};
    /// The place, relative to the project's folder.
    QString place = {};
};

/// A report's rows, the worst first.
class CheckList : public RowTable
{
    Q_OBJECT

public:
    CheckList();

    /// The selection stays on the same check. With `isOutdated`, results played before the last save are
    /// dimmed.
    void setReport(const CheckReport &report, bool isOutdated);
    std::optional<CheckRow> current() const;
    void selectWorst();

signals:
    /// current() may have changed.
    void chosen();

private:
    QString cellText(int row, int column) const;

    std::vector<CheckRow> m_rows;
    /// The user has picked a row. Until then, the selection follows the first row.
    bool m_wasPicked = false;
    bool m_isBeingSet = false;
    bool m_isOutdated = false;
};

} // namespace es
