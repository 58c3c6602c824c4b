#include "doctorpanel.h"

#include "widgets/theme/icons.h"

#include <QHeaderView>

namespace es {

DoctorPanel::DoctorPanel(Workspace &workspace, Commands &commands, QWidget *window)
    : m_doctor(new DoctorSession(workspace, this)),
      m_rows(new QTreeWidget),
      m_advice(new Notice(tr("Advice")))
{
    ui::styleRows(m_rows, tr("This machine"));
    m_rows->setColumnCount(2);
    m_rows->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
    m_rows->header()->setSectionResizeMode(1, QHeaderView::Stretch);
    for (const Diagnosis &diagnosis : m_doctor->diagnoses()) {
        auto *item = new QTreeWidgetItem(m_rows, {diagnosis.need.title});
        item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
    }
    m_rows->setFixedHeight(m_rows->topLevelItemCount() * theme::rowHeight + theme::unit);

    QAction *again = commands.add(window, tr("Examine this machine"), {}, [this] {
        emit attentionNeeded();
        m_doctor->examineAgain();
    });
    QVBoxLayout *column = ui::column(this);
    column->addWidget(ui::heading(tr("This machine")));
    column->addWidget(m_rows);
    column->addWidget(m_advice);
    column->addWidget(ui::button(again, tr("Examine again")));

    connect(m_doctor, &DoctorSession::changed, this, &DoctorPanel::showDiagnoses);
    connect(m_rows, &QTreeWidget::currentItemChanged, this, &DoctorPanel::explainRow);
    showDiagnoses();
}

void DoctorPanel::showEvent(QShowEvent * /*event*/)
{
    m_doctor->examineOnce();
}

void DoctorPanel::showDiagnoses()
{
    int row = 0;
    for (const auto &[need, found] : m_doctor->diagnoses()) {
        QTreeWidgetItem *item = m_rows->topLevelItem(row++);
        item->setIcon(0, !found   ? theme::icon("circle")
                         : *found ? theme::icon("check2", &theme::Colors::good)
                                  : theme::icon("exclamation-triangle", &theme::Colors::warning));
        item->setText(1, found ? found->value_or(tr("lacking")) : QString("…"));
        item->setData(1, ui::ToneRole,
                      static_cast<int>(found && !*found ? ui::Tone::Warning : ui::Tone::Quiet));
    }
    explainRow();
}

void DoctorPanel::explainRow()
{
    const std::vector<Diagnosis> &all = m_doctor->diagnoses();
    const auto shown = m_rows->currentItem() ? all.begin() + m_rows->currentIndex().row()
                                             : std::ranges::find_if(all, &Diagnosis::isLacking);
    if (shown == all.end())
        return m_advice->hide();
    const auto &[need, found] = *shown;
    const QString purpose = need.reason();
    if (found && !*found)
        m_advice->display(ui::Tone::Warning, found->error().summary(), purpose + ' ' + found->error().hint);
    else
        m_advice->display(ui::Tone::Quiet, need.title, purpose);
}

} // namespace es
