#include "statusbar.h"

#include "core/base/text.h"

namespace es {
namespace {

QLabel *statusFact(const QString &name, ui::Tone tone = ui::Tone::Quiet)
{
    QLabel *label = ui::label({}, tone, theme::Font::Small);
    label->setAccessibleName(name);
    return label;
}

} // namespace

StatusBar::StatusBar(Studio &studio)
    : m_studio(studio),
      m_position(statusFact(tr("Position"))),
      m_toolchain(statusFact(tr("Toolchain"))),
      m_saved(statusFact(tr("Saved"))),
      m_clients(statusFact(tr("Clients"))),
      m_findings(statusFact(tr("Findings"))),
      m_evaluation(statusFact(tr("Evaluation"))),
      m_engine(statusFact(tr("Engine"))),
      m_account(statusFact(tr("Hub"))),
      m_announcement(statusFact(tr("Announcement"), ui::Tone::Normal))
{
    m_announcement->setMinimumWidth(1);

    ui::setSurface(this, "status");
    QHBoxLayout *layout = ui::row({m_position, m_toolchain, m_saved, m_clients, m_findings, m_evaluation,
                                   m_engine, m_account, m_announcement});
    layout->setContentsMargins(theme::margin, theme::unit + 1, theme::margin, theme::unit);
    layout->setSpacing(theme::sectionGap);
    layout->setStretchFactor(m_announcement, 1);
    setLayout(layout);

    connect(&studio.openTarget, &OpenTarget::reloaded, this, [this](int closed) {
        announce(closed == 0 ? tr("Reloaded")
                             : tr("The reload closed the sessions of %1.").arg(counted(closed, "client")));
    });
    connect(&studio.user.settings, &Settings::writingFailed, this,
            [this](const Error &error) { announce(error.message); });
    ui::connectEach(&studio.openTarget, this, &StatusBar::refresh, &OpenTarget::activityChanged,
                    &OpenTarget::problemChanged, &OpenTarget::clientCountChanged);
    connect(&studio.play, &PlayModel::statusChanged, this, &StatusBar::refresh);
    connect(&studio.episodes, &SavedEpisodes::pathChanged, this, &StatusBar::refresh);
    connect(&studio.user.account, &HubAccount::changed, this, &StatusBar::refresh);
    connect(&studio.eval, &EvalModel::changed, this, &StatusBar::refresh);
    connect(&studio.inspect, &InspectModel::changed, this, &StatusBar::refresh);
    connect(&studio.check, &CheckModel::changed, this, &StatusBar::refresh);
    connect(&studio.assist.server(), &LanguageServer::statusChanged, this, &StatusBar::refresh);
    connect(&studio.ship, &ShipModel::changed, this, &StatusBar::refresh);
    refresh();
}

void StatusBar::announce(const QString &message)
{
    setAnnouncement(message);
    m_announcementTime.start();
}

void StatusBar::setAnnouncement(const QString &message)
{
    m_announcement->setText(message);
    // A narrow window cuts the message short.
    m_announcement->setToolTip(ui::plainToolTip(message));
}

void StatusBar::setPosition(const QString &position)
{
    ui::showText(m_position, position);
}

void StatusBar::refresh()
{
    const Episode &live = *m_studio.play.episode();
    ui::showText(m_saved, EpisodeLibrary::isKept(live.path()) && !live.savingProblem() ? tr("Episode saved")
                                                                                       : QString());
    m_saved->setToolTip(ui::plainToolTip(live.path()));
    const RunningTarget *running = m_studio.openTarget.running();
    QStringList tools{running ? running->toolchain() : QString(), m_studio.assist.server().status()};
    tools.removeAll(QString());
    ui::showText(m_toolchain, tools.join(" · "));
    ui::showText(m_evaluation,
                 m_studio.eval.isBusy() || m_studio.inspect.isBusy() ? tr("Evaluating…") : QString());
    const std::optional<int> clients = m_studio.openTarget.clientCount();
    ui::showText(m_clients, clients ? tr("%1 connected").arg(counted(*clients, "client")) : QString());
    const CheckReport checked = m_studio.check.currentReport();
    const CheckReport &earlier = m_studio.check.report();
    const auto worstOf = [](const CheckReport &report) { return report.summary().section(", ", 0, 0); };
    const bool wasWorse =
        (checked.passes() && !earlier.passes()) || (checked.passes(true) && !earlier.passes(true));
    ui::showText(m_findings, m_studio.check.isBusy() ? tr("Checking…")
                             : wasWorse              ? tr("Check, before a save: %1").arg(worstOf(earlier))
                             : !checked.passes(true) ? tr("Check: %1").arg(worstOf(checked))
                                                     : QString());
    ui::setTone(m_findings, m_studio.check.isBusy() || checked.passes() ? ui::Tone::Quiet : ui::Tone::Bad);
    ui::showText(m_account, m_studio.user.account.user() ? tr("Signed in to the Hub") : QString());
    const auto &engine = m_studio.ship.engine();
    ui::showText(m_engine, m_studio.ship.isBusy() ? tr("Shipping…")
                           : !engine              ? QString()
                           : *engine              ? tr("Docker ready")
                                                  : tr("Docker unavailable"));
    if (m_studio.openTarget.problem() && m_announcement->text() == tr("Reloaded"))
        setAnnouncement({});
}

} // namespace es
