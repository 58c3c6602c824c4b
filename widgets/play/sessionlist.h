#pragma once

#include "core/base/delay.h"
#include "core/studio/play/sessionwatch.h"
#include "widgets/controls/commands.h"
#include "widgets/controls/rowtable.h"

namespace es {

/// The sessions that other programs hold on the embedded server, to watch or record.
class SessionList : public QWidget
{
    Q_OBJECT

public:
    enum ColumnIndex { Name, Episode, Step, Return, Status };

    SessionList(SessionWatch &watch, Commands &commands, QWidget *mode);

    /// The buttons, for the owner to place.
    QWidget *tools() const { return m_tools; }

signals:
    void announced(const QString &message);

protected:
    void showEvent(QShowEvent *event) override;

private:
    QString text(int row, int column) const;
    /// The selected session, or the only one.
    const SessionWatch::Row *chosen() const;
    void list();
    void refresh();

    SessionWatch &m_watch;
    std::vector<SessionWatch::Row> m_rows;
    RowTable *m_table;
    QAction *m_follow;
    QAction *m_record;
    QPushButton *m_recordButton;
    QAction *m_recordAll;
    QPushButton *m_recordAllButton;
    QLabel *m_limitNote;
    QWidget *m_tools;
    Delay m_nextListing{this, &SessionList::list, std::chrono::milliseconds(100)};
};

} // namespace es
