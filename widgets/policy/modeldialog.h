#pragma once

#include "core/studio/eval/policychoice.h"
#include "widgets/controls/parameterfields.h"

#include <QDialog>

class QCheckBox;

namespace es {

class Notice;
class TextBox;

/// A model's key, prompt and limits.
class ModelDialog : public QDialog
{
    Q_OBJECT

public:
    ModelDialog(PolicyChoice &choice, QWidget *parent);

    void accept() override;

private:
    PolicyChoice &m_choice;
    QLineEdit *m_key;
    TextBox *m_prompt;
    ParameterFields *m_limits;
    QCheckBox *m_functions;
    QCheckBox *m_rewards;
    Notice *m_notice;
};

} // namespace es
