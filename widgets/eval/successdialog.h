#pragma once

#include "core/studio/eval/runstore.h"

#include <QDialog>

class QComboBox;
class QLineEdit;

namespace es {

class Notice;

/// What counts as a success in the run on show.
class SuccessDialog : public QDialog
{
    Q_OBJECT

public:
    SuccessDialog(RunStore &store, QWidget *parent);

    void accept() override;

private:
    RunStore &m_store;
    QComboBox *m_basis;
    QLineEdit *m_threshold;
    Notice *m_notice;
};

} // namespace es
