#include "successdialog.h"

#include "core/base/text.h"
#include "widgets/controls/controls.h"
#include "widgets/controls/dialogs.h"
#include "widgets/controls/notice.h"

namespace es {

SuccessDialog::SuccessDialog(RunStore &store, QWidget *parent)
    : QDialog(parent),
      m_store(store),
      m_basis(ui::comboBox(tr("Success by"), tr("The number that must reach the threshold"))),
      m_threshold(ui::lineEdit(tr("Threshold"), {}, tr("The lowest value that counts as a success"))),
      m_notice(new Notice(tr("Threshold problem")))
{
    const std::optional<SuccessRule> &inUse = store.scores().successRule;
    const SuccessRule rule = inUse && inUse->hasThreshold() ? *inUse : SuccessRule();
    m_basis->addItems({tr("Its final reward, and it has ended"), tr("Its return")});
    m_basis->setCurrentIndex(static_cast<int>(rule.basis));
    m_threshold->setText(toQString(rule.threshold));
    QHBoxLayout *row = ui::row({m_basis, ui::label("≥"), m_threshold});
    row->setStretch(0, 2);
    row->setStretch(2, 1);

    QVBoxLayout *column = ui::dialogColumn(this, tr("What counts as a success"));
    ui::add(column, {ui::paragraph(tr(
                         "Set it to full marks, so that partial credit is no win. Nothing is played again, "
                         "and the next run of this environment keeps it.")),
                     row, m_notice});
    ui::addDialogButtons(this, tr("Apply"), tr("Count the run's successes by this"));
    m_threshold->selectAll();
    m_threshold->setFocus();
}

void SuccessDialog::accept()
{
    bool isNumber = false;
    const double threshold = m_threshold->text().toDouble(&isNumber);
    const Result<> set =
        isNumber && std::abs(threshold) <= 1e300
            ? m_store.setSuccess({static_cast<SuccessRule::Basis>(m_basis->currentIndex()), threshold})
            : fail(ErrorCode::InvalidInput, tr("The threshold is a number, such as 0.95."));
    if (set)
        QDialog::accept();
    else
        m_notice->display(set.error());
}

} // namespace es
