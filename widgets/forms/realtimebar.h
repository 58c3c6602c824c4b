#pragma once

#include "core/studio/play/realtime.h"
#include "widgets/controls/commands.h"

#include <QCheckBox>
#include <QLineEdit>

namespace es {

/// Turns real time on, and tells it when a key is let go.
class RealTimeBar : public QWidget
{
    Q_OBJECT

public:
    RealTimeBar(RealTime &realTime, Commands &commands, QWidget *mode);

    /// Turns real time off, and hides the bar unless `isOffered`.
    void offer(bool isOffered);

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    void apply();

    RealTime &m_realTime;
    QCheckBox *m_switch;
    QLineEdit *m_rate;
    QAction *m_toggle;
};

} // namespace es
