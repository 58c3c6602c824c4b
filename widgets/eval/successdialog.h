#pragma once

#include "core/studio/runshelf.h"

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
    SuccessDialog(RunShelf &shelf, QWidget *parent);

    void accept() override;

private:
    RunShelf &m_shelf;
    QComboBox *m_basis;
    QLineEdit *m_threshold;
    Notice *m_notice;
};

} // namespace es
