#pragma once

#include "core/studio/check/checkrows.h"
#include "widgets/controls/rowtable.h"

namespace es {

ui::Tone toneOf(CheckResult::Status status);
/// The text includes a symbol, since colour alone is not enough.
QString statusText(CheckResult::Status status);

/// A report's rows: the problems, then what was not tested, then the passes, folded.
class CheckList : public RowTable
{
    Q_OBJECT

public:
    CheckList();

    /// The selection stays on the same check. With `isOutdated`, results played before the last save are
    /// dimmed.
    void setReport(const CheckReport &report, bool isOutdated);
    /// Nothing for a heading or a group.
    std::optional<CheckRow> current() const;
    void selectWorst();

signals:
    /// current() may have changed.
    void chosen();

protected:
    void keyPressEvent(QKeyEvent *event) override;
    QModelIndex moveCursor(CursorAction action, Qt::KeyboardModifiers modifiers) override;

private:
    class Painter;

    void showRows();
    void toggleGroup(int row);
    QString cellText(int row, int column) const;

    CheckReport m_report;
    std::vector<CheckRow> m_rows;
    QSet<QString> m_unfolded;
    /// The user has picked a row. Until then, the selection follows the first problem.
    bool m_wasPicked = false;
    bool m_isBeingSet = false;
    bool m_isOutdated = false;
};

} // namespace es
