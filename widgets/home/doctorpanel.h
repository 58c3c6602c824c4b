#pragma once

#include "core/studio/home/doctormodel.h"
#include "widgets/controls/commands.h"
#include "widgets/controls/notice.h"

#include <QTreeWidget>

namespace es {

/// Lists what the studio needs from this machine, and explains the chosen row.
class DoctorPanel : public QWidget
{
    Q_OBJECT

public:
    DoctorPanel(DoctorModel &doctor, Commands &commands, QWidget *window);

signals:
    void attentionNeeded();

protected:
    void showEvent(QShowEvent *event) override;

private:
    void showDiagnoses();
    void explainRow();

    DoctorModel *m_doctor;
    QTreeWidget *m_rows;
    Notice *m_advice;
    QPushButton *m_signIn;
};

} // namespace es
