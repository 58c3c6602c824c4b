#include "plotpanel.h"

#include "rewardplot.h"
#include "secretsdialog.h"

#include "core/shapes/vectors.h"

#include <QFileInfo>

namespace es {

PlotPanel::PlotPanel(SavedEpisodes &episodes, Commands &commands, QWidget *mode, QAction *savePicture)
    : m_episodes(episodes),
      m_timeline(m_play.timeline()),
      m_branch(commands.add(mode, CommandGroup::Playing, tr("Branch here: replay to this step and take over"),
                            QKeySequence("Ctrl+B"), [this] { branch(); })),
      m_exports{
          commands.add(mode, CommandGroup::Export, tr("Export the episode as CSV…"), {},
                       [this] { exportTo(SavedEpisodes::Export::Csv, tr("CSV tables (*.csv)")); }),
          commands.add(mode, CommandGroup::Export, tr("Export the episode as a Python script…"), {},
                       [this] { exportTo(SavedEpisodes::Export::Python, tr("Python scripts (*.py)")); }),
          savePicture},
      m_branchButton(ui::button(m_branch, tr("Branch here"))),
      m_pins(ui::row({}))
{
    const auto moveBy = [this](int turns) {
        return [this, turns] { m_timeline.setCursor(m_timeline.cursor() + turns); };
    };
    m_backward = {
        commands.add(mode, CommandGroup::Steps, tr("Look at the previous step"), Qt::Key_PageUp, moveBy(-1)),
        commands.add(mode, CommandGroup::Steps, tr("Look at the reset"), Qt::Key_Home,
                     [this] { m_timeline.setCursor(0); })};
    m_forward = {
        commands.add(mode, CommandGroup::Steps, tr("Look at the next step"), Qt::Key_PageDown, moveBy(1)),
        commands.add(mode, CommandGroup::Steps, tr("Look at the last step"), Qt::Key_End,
                     [this] { m_timeline.setCursor(m_timeline.turnCount() - 1); })};
    QPushButton *pin = ui::menuButton(tr("Pin"), tr("Add any number to the plot"),
                                      std::bind_front(&PlotPanel::fillPinMenu, this));
    commands.add(mode, CommandGroup::Views, tr("Pin a number to the plot"), {}, [pin] { pin->showMenu(); });
    QPushButton *exports = ui::menuButton(tr("Export"), tr("Save the episode or the view in another form"),
                                          [this](QMenu &menu) { menu.addActions(m_exports); });

    QHBoxLayout *header = ui::row(
        {ui::button(m_backward[0], "‹"), ui::button(m_forward[0], "›"), pin, exports, m_branchButton});
    header->insertStretch(3, 1);
    QVBoxLayout *column = ui::panel(this, "panel", ui::shallowMargins, theme::unit);
    ui::add(column, {header, m_pins, ui::growing(new RewardPlot(m_timeline))});

    connect(&m_timeline, &Timeline::cursorMoved, this, &PlotPanel::refresh);
    connect(&m_timeline, &Timeline::turnsAppended, this, &PlotPanel::refresh);
    connect(&m_opener, &Opener::pendingChanged, this, &PlotPanel::refresh);
    connect(&m_play, &PlayModel::statusChanged, this, &PlotPanel::refresh);
    // Queued, because the button that unpins is among those that are replaced.
    connect(&m_timeline.preferences(), &Preferences::changed, this, &PlotPanel::showPins,
            Qt::QueuedConnection);
    refresh();
}

void PlotPanel::changeEvent(QEvent *event)
{
    if (event->type() == QEvent::PaletteChange) {
        m_shownPins.clear();
        QMetaObject::invokeMethod(this, &PlotPanel::showPins, Qt::QueuedConnection);
    }
}

void PlotPanel::branch()
{
    const SharedEpisode episode = m_timeline.episode();
    askForSecrets(this, episode->secretNames(), m_opener.targetFor(*episode), m_episodes.secretsFor(*episode),
                  [this] { m_opener.branch(); });
}

void PlotPanel::exportTo(SavedEpisodes::Export format, const QString &filter)
{
    const SharedEpisode episode = m_timeline.episode();
    const QString name =
        episode->path().isEmpty() ? "episode" : QFileInfo(episode->path()).completeBaseName();
    const QString suffix = format == SavedEpisodes::Export::Csv ? ".csv" : ".py";
    ui::chooseFileToWrite(
        this, tr("Export the episode"), filter, name + suffix, [=, this](const QString &path) {
            emit announced(tr("Exporting…"));
            m_episodes.exportEpisode(episode, format, path, this, [this, path](const Result<> &written) {
                emit announced(written ? tr("Saved %1").arg(path) : written.error().summary());
            });
        });
}

void PlotPanel::fillPinMenu(QMenu &menu)
{
    const std::vector<FieldPath> pinned = m_timeline.preferences().pins();
    for (const FieldPath &path : numberPathsOf(m_timeline.shown())) {
        QAction *action = menu.addAction(ui::withoutMnemonic(shortened(pathCaption(path), 60)));
        action->setCheckable(true);
        action->setChecked(std::ranges::find(pinned, path) != pinned.end());
        connect(action, &QAction::triggered, this,
                [this, path](bool checked) { m_timeline.preferences().setPinned(path, checked); });
    }
    menu.addSeparator();
    menu.addAction(tr("For any other, right-click it under Observation or State"))->setEnabled(false);
}

void PlotPanel::showPins()
{
    if (std::exchange(m_shownPins, m_timeline.preferences().pins()) == m_shownPins && !m_shownPins.empty())
        return;
    ui::clearLayout(m_pins);
    for (const FieldPath &path : m_shownPins) {
        QPushButton *chip = ui::button(tr("Unpin %1").arg(pathCaption(path)),
                                       tr("On the right axis. Click to take it off the plot."), "disclosure");
        QPixmap sample(3 * theme::unit, 3);
        sample.fill(RewardPlot::pinColor(m_pins->count()));
        chip->setIcon(sample);
        chip->setText(ui::withoutMnemonic(shortened(pathCaption(path), 24)) + " ×");
        chip->setMinimumWidth(1);
        m_pins->addWidget(chip);
        connect(chip, &QPushButton::clicked, this,
                [this, path] { m_timeline.preferences().setPinned(path, false); });
    }
    m_pins->addStretch(1);
    ui::orderTabs(window());
}

void PlotPanel::refresh()
{
    const bool hasTurns = m_timeline.turnCount() > 0;
    for (QAction *action : m_backward)
        action->setEnabled(m_timeline.cursor() > 0);
    for (QAction *action : m_forward)
        action->setEnabled(m_timeline.cursor() + 1 < m_timeline.turnCount());
    for (QAction *action : m_exports)
        action->setEnabled(hasTurns);
    const bool isWhole = m_timeline.episode()->isWhole();
    m_branch->setEnabled(hasTurns && isWhole && !m_play.replayGoal() && !m_play.isWaitingLong()
                         && !m_opener.pendingTarget());
    if (hasTurns && !isWhole)
        m_branchButton->setToolTip(
            tr("This episode lacks steps. Record the session, and branch one of the saved episodes."));
    else if (hasTurns)
        m_branchButton->setToolTip(ui::plainToolTip(tr("Replay up to this step on %1, and take over (Ctrl+B)")
                                                        .arg(m_opener.targetFor(*m_timeline.episode()))));
}

} // namespace es
