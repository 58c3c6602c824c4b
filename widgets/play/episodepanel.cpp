#include "episodepanel.h"

namespace es {

EpisodePanel::EpisodePanel(PlaySession &session, Commands &commands, QWidget *mode)
    : m_session(session),
      m_reset(commands.add(mode, tr("Reset the episode"), QKeySequence("Ctrl+R"), [this] { reset(); })),
      m_seed(ui::lineEdit(
          tr("Seed"), {},
          tr("The same seed and actions give the same episode. Left empty, each reset picks one."))),
      m_unfold(commands.add(mode, tr("Show or hide the reset arguments"), {}, [this] { showArguments(); })),
      m_unfoldButton(ui::button(m_unfold, tr("Reset arguments"), "disclosure")),
      m_arguments(new SchemaForm),
      m_notice(new Notice(tr("Reset problem")))
{
    m_unfold->setCheckable(true);
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(theme::gap);
    layout->addLayout(ui::row({ui::label(tr("Seed")), m_seed, ui::button(m_reset, tr("Reset"))}));
    layout->addWidget(m_unfoldButton);
    layout->addWidget(m_arguments);
    layout->addWidget(m_notice);

    connect(m_seed, &QLineEdit::returnPressed, m_reset, &QAction::trigger);
    connect(m_arguments, &SchemaForm::submitted, m_reset, &QAction::trigger);
    connect(&session, &PlaySession::statusChanged, this, &EpisodePanel::refresh);
    connect(&session, &PlaySession::described, this, [this] {
        m_arguments->setSchema(m_session.resetSchema(), {"seed", "episode_id"});
        showArguments();
        if (m_session.status() == PlaySession::Status::Detached)
            m_seed->clear();
    });
    showArguments();
    refresh();
}

void EpisodePanel::showArguments()
{
    m_unfold->setEnabled(!m_arguments->isEmpty());
    m_unfoldButton->setVisible(!m_arguments->isEmpty());
    m_unfoldButton->setText(m_unfold->isChecked() ? tr("▾ Reset arguments") : tr("▸ Reset arguments"));
    m_arguments->setVisible(m_unfold->isChecked() && !m_arguments->isEmpty());
}

void EpisodePanel::reset()
{
    const QString typed = m_seed->text().trimmed();
    bool isNumber = false;
    const std::uint64_t seed = typed.toULongLong(&isNumber);
    if (!isNumber && !typed.isEmpty())
        return m_notice->display(ui::Tone::Bad, tr("A seed is a whole number, 0 or more."),
                                 tr("Leave it empty for a random one."));
    const Result<Json> arguments = m_arguments->value();
    if (!arguments)
        return m_notice->display(arguments.error());
    m_session.reset(isNumber ? std::optional(seed) : std::nullopt, *arguments);
}

void EpisodePanel::refresh()
{
    const std::optional<std::uint64_t> seed = m_session.seed();
    m_seed->setPlaceholderText(seed ? tr("random, now %1").arg(*seed) : tr("random"));
    m_reset->setEnabled(m_session.status() == PlaySession::Status::Live);
    m_notice->display(m_session.problemOf(TurnKind::Reset));
}

} // namespace es
