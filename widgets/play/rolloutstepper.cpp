#include "rolloutstepper.h"

#include "widgets/controls/controls.h"

namespace es {

RolloutStepper::RolloutStepper(TaskRollouts &rollouts, Commands &commands, QWidget *mode)
{
    QAction *previous = commands.add(mode, CommandGroup::Tasks, tr("Show the task's previous rollout"),
                                     QKeySequence("Ctrl+["), [&rollouts] { rollouts.step(-1); });
    QAction *next = commands.add(mode, CommandGroup::Tasks, tr("Show the task's next rollout"),
                                 QKeySequence("Ctrl+]"), [&rollouts] { rollouts.step(1); });
    QLabel *caption = ui::label({}, ui::Tone::Quiet);
    caption->setAccessibleName(tr("Rollout on show"));
    const auto arrow = [](QAction *action, const QString &text) {
        QPushButton *button = ui::button(action, text, "flat");
        button->setAccessibleName(action->text());
        return button;
    };
    setLayout(ui::row({arrow(previous, "‹"), caption, arrow(next, "›")}));
    layout()->setSpacing(0);
    const auto refresh = [=, this, &rollouts] {
        caption->setText(rollouts.caption());
        previous->setEnabled(rollouts.canStep(-1));
        next->setEnabled(rollouts.canStep(1));
        setHidden(caption->text().isEmpty());
    };
    connect(&rollouts, &TaskRollouts::changed, this, refresh);
    refresh();
}

} // namespace es
