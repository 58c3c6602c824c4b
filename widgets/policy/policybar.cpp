#include "policybar.h"

#include "core/base/text.h"
#include "policyform.h"
#include "widgets/controls/controls.h"
#include "widgets/controls/dialogs.h"
#include "widgets/controls/notice.h"

#include <QBoxLayout>
#include <QDialog>
#include <QPlainTextEdit>
#include <QPushButton>

namespace es {

PolicyBar::PolicyBar(PolicyPlay &play, Commands &commands, QWidget *mode)
    : m_choice(play.choice()),
      m_play(play),
      m_choose(
          commands.add(mode, CommandGroup::Policy, tr("Choose the policy"), {}, [this] { askForPolicy(); })),
      m_step(commands.add(mode, CommandGroup::Policy, tr("Let the policy take a step"),
                          QKeySequence("Ctrl+J"), [this] { m_play.step(); })),
      m_run(commands.add(mode, CommandGroup::Policy, tr("Let the policy play on"),
                         QKeySequence("Ctrl+Shift+J"), [this] { m_play.run(); })),
      m_takeOver(commands.add(mode, CommandGroup::Policy, tr("Take over from the policy"),
                              QKeySequence("Ctrl+Alt+J"), [this] { m_play.takeOver(); })),
      m_chooseButton(ui::button(m_choose, {}, "disclosure")),
      m_runButton(ui::button(m_run, tr("Continue"), "flat")),
      m_takeOverButton(ui::button(m_takeOver, tr("Take over"), "flat")),
      m_notice(new Notice(tr("Policy status"))),
      m_details(m_notice->addButton(ui::button(tr("Why"), tr("Show the whole message"), "flat")))
{
    QVBoxLayout *column =
        ui::panel(this, "footer", {theme::margin, theme::unit, theme::margin, theme::unit}, theme::unit);
    QHBoxLayout *buttons =
        ui::row({m_chooseButton, ui::button(m_step, tr("One step"), "flat"), m_runButton, m_takeOverButton});
    buttons->setSpacing(theme::unit);
    buttons->setStretch(0, 1);
    m_chooseButton->setMinimumWidth(1);
    ui::add(column, {buttons, m_notice});

    connect(m_details, &QPushButton::clicked, this, &PolicyBar::showDetails);
    connect(&m_play, &PolicyPlay::changed, this, &PolicyBar::refresh);
    refresh();
}

void PolicyBar::askForPolicy()
{
    auto *dialog = new QDialog(this);
    QVBoxLayout *column = ui::dialogColumn(dialog, tr("Choose the policy"), theme::planPanelWidth);
    column->addWidget(new PolicyForm(m_choice));
    ui::addCloseButton(dialog);
    dialog->open();
}

void PolicyBar::showDetails()
{
    auto *dialog = new QDialog(this);
    QVBoxLayout *column = ui::dialogColumn(dialog, tr("Why the policy stopped"));
    QPlainTextEdit *text = ui::textView(tr("Policy problem"));
    text->setPlainText(m_play.problem()->summary() + "\n\n" + m_play.problem()->hint);
    column->addWidget(text);
    m_play.takeOver();
    ui::addCloseButton(dialog);
    dialog->open();
}

void PolicyBar::refresh()
{
    constexpr qsizetype longestCaption = 18;
    constexpr qsizetype longestNotice = 56;
    const bool isBusy = m_play.isBusy();
    const QString caption = m_choice.draft().caption();
    // A short name alone would not say what this row is.
    const QString named = tr("Policy: %1").arg(caption.isEmpty() ? tr("none") : caption);
    m_chooseButton->setText(
        ui::withoutMnemonic(named.size() <= longestCaption ? named : shortened(caption, longestCaption))
        + " ▾");
    m_step->setEnabled(m_play.canStart());
    m_run->setEnabled(m_play.canStart());
    m_takeOver->setEnabled(isBusy);
    m_runButton->setVisible(!isBusy);
    m_takeOverButton->setVisible(isBusy);
    // The panel has room for two lines, beside the form that the person needs next.
    const std::optional<Error> &problem = m_play.problem();
    const QString said = problem ? problem->message : m_play.remark();
    m_details->setVisible(problem.has_value());
    if (said.isEmpty())
        m_notice->display(std::nullopt);
    else
        m_notice->display(problem && problem->code != ErrorCode::Cancelled ? ui::Tone::Bad : ui::Tone::Quiet,
                          shortened(said.section(". ", 0, 0), longestNotice));
}

} // namespace es
