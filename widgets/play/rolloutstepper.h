#pragma once

#include "core/studio/play/taskrollouts.h"
#include "widgets/controls/commands.h"

#include <QWidget>

namespace es {

/// Steps through the rollouts of the task on show. It hides while there are none.
class RolloutStepper : public QWidget
{
    Q_OBJECT

public:
    RolloutStepper(TaskRollouts &rollouts, Commands &commands, QWidget *mode);
};

} // namespace es
