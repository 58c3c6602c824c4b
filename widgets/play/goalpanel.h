#pragma once

#include "core/studio/studio.h"
#include "widgets/controls/commands.h"

#include <QLabel>
#include <QPushButton>

namespace es {

/// What the agent is to do, and the way to the environment's README.
class GoalPanel : public QWidget
{
    Q_OBJECT

public:
    GoalPanel(Studio &studio, Commands &commands, QWidget *mode);

private:
    void refresh();
    void showReadme();
    QString readmePath() const;
    const Json &servedReadme() const;

    Studio &m_studio;
    QLabel *m_goal;
    /// Kept, since reading the reset again would slow every step.
    std::optional<QString> m_firstGoal;
    QAction *m_about;
    QPushButton *m_aboutButton;
};

} // namespace es
