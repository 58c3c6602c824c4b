#pragma once

#include "core/studio/play/policyplay.h"
#include "widgets/controls/commands.h"

#include <QWidget>

class QPushButton;

namespace es {

class Notice;

/// Hands the live episode to a policy, and takes it back.
class PolicyBar : public QWidget
{
    Q_OBJECT

public:
    PolicyBar(PolicyPlay &play, Commands &commands, QWidget *mode);

private:
    void askForPolicy();
    void showDetails();
    void refresh();

    PolicyChoice &m_choice;
    PolicyPlay &m_play;
    QAction *m_choose;
    QAction *m_step;
    QAction *m_run;
    QAction *m_takeOver;
    QPushButton *m_chooseButton;
    QPushButton *m_runButton;
    QPushButton *m_takeOverButton;
    Notice *m_notice;
    QPushButton *m_details;
};

} // namespace es
