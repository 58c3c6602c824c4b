#pragma once

#include "core/studio/eval/policychoice.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;

namespace es {

/// Shows and changes the studio's one choice of policy.
class PolicyForm : public QWidget
{
    Q_OBJECT

public:
    explicit PolicyForm(PolicyChoice &choice);

signals:
    void submitted();

private:
    void chooseKind();
    void browse();
    void refresh();

    PolicyChoice &m_choice;
    QComboBox *m_kind;
    QLineEdit *m_argument;
    QPushButton *m_browse;
    QLineEdit *m_model;
    QLabel *m_advice;
    QPushButton *m_modelSettings;
};

} // namespace es
