#include "doctorpanel.h"

#include "widgets/hub/signindialog.h"
#include "widgets/theme/icons.h"

#include <QHeaderView>

namespace es {
namespace {

bool isHubSignIn(const Requirement &requirement)
{
    return requirement.id == QLatin1String("hub");
}

} // namespace

DoctorPanel::DoctorPanel(DoctorModel &doctor, Commands &commands, QWidget *window)
    : m_doctor(&doctor),
      m_rows(new QTreeWidget),
      m_advice(new Notice(tr("Advice"))),
      m_signIn(m_advice->addButtonBelow(
          ui::button(tr("Sign in to the Hub…"), tr("Choose the token that is used on the Hub"))))
{
    ui::styleRows(m_rows, tr("This machine"));
    m_rows->setColumnCount(2);
    m_rows->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
    m_rows->header()->setSectionResizeMode(1, QHeaderView::Stretch);
    for (const Diagnosis &diagnosis : m_doctor->diagnoses()) {
        auto *item = new QTreeWidgetItem(m_rows, {diagnosis.requirement.title});
        item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
    }
    m_rows->setFixedHeight(m_rows->topLevelItemCount() * theme::rowHeight + theme::unit);

    QAction *again = commands.add(window, CommandGroup::Help, tr("Check this machine"), {}, [this] {
        emit attentionNeeded();
        m_doctor->probeAgain();
    });
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    QVBoxLayout *column = ui::column(this);
    ui::add(column,
            {ui::heading(tr("This machine")), m_rows, m_advice, ui::button(again, tr("Check again"))});

    connect(m_signIn, &QPushButton::clicked, this,
            [&doctor, window] { (new SignInDialog(doctor.account(), window))->open(); });
    connect(m_doctor, &DoctorModel::changed, this, &DoctorPanel::showDiagnoses);
    connect(m_rows, &QTreeWidget::currentItemChanged, this, &DoctorPanel::explainRow);
    showDiagnoses();
}

void DoctorPanel::showEvent(QShowEvent * /*event*/)
{
    m_doctor->probeOnce();
}

void DoctorPanel::showDiagnoses()
{
    int row = 0;
    for (const auto &[requirement, found] : m_doctor->diagnoses()) {
        QTreeWidgetItem *item = m_rows->topLevelItem(row++);
        item->setIcon(0, !found   ? theme::icon("circle")
                         : *found ? theme::icon("check2", &theme::Colors::good)
                                  : theme::icon("exclamation-triangle", &theme::Colors::warning));
        item->setText(1, found ? found->value_or(tr("not ready")) : QString("…"));
        item->setToolTip(1, ui::plainToolTip(item->text(1)));
        item->setData(1, ui::ToneRole,
                      static_cast<int>(found && !*found ? ui::Tone::Warning : ui::Tone::Quiet));
    }
    explainRow();
}

void DoctorPanel::explainRow()
{
    const std::vector<Diagnosis> &all = m_doctor->diagnoses();
    // Most people start signed out, and need no warning of that.
    const auto isUrgent = [](const Diagnosis &each) {
        return each.isLacking() && !isHubSignIn(each.requirement);
    };
    const auto shown = m_rows->currentItem() ? all.begin() + m_rows->currentIndex().row()
                                             : std::ranges::find_if(all, isUrgent);
    if (shown == all.end())
        return m_advice->hide();
    const auto &[requirement, found] = *shown;
    m_signIn->setVisible(isHubSignIn(requirement) && shown->isLacking());
    const QString purpose = requirement.reason();
    if (found && !*found)
        m_advice->display(ui::Tone::Warning, found->error().summary(), purpose + ' ' + found->error().hint);
    else
        m_advice->display(ui::Tone::Quiet, requirement.title, purpose);
}

} // namespace es
