#include "runpanel.h"

#include "core/base/text.h"
#include "core/eval/runepisodes.h"
#include "core/eval/runreport.h"
#include "core/policy/policy.h"
#include "core/shapes/captions.h"
#include "outcometable.h"
#include "widgets/controls/twolinerows.h"

#include <QHeaderView>
#include <QTreeWidget>

namespace es {

RunPanel::RunPanel(TaskRollouts &rollouts, RunStore &store, OutcomeTable *table, Commands &commands,
                   QWidget *mode)
    : m_store(store),
      m_table(table),
      m_open(commands.add(mode, CommandGroup::Evaluate, tr("Open the run's episode in Play"), {},
                          [this, &rollouts] { rollouts.open(m_table->current()->episode); })),
      m_compare(commands.add(mode, CommandGroup::Evaluate, tr("Show the episode of both runs side by side"),
                             {}, [this] { compareEpisodes(); })),
      m_heading(ui::heading({})),
      m_listsAll(ui::checkBox(tr("All"), tr("List the runs of other environments too"))),
      m_runs(new QTreeWidget),
      m_noRuns(ui::paragraph(tr("Runs are listed here, including those of envctl eval."))),
      m_detailHeading(ui::heading({})),
      m_detail(ui::textView(tr("Run detail")))
{
    ui::styleRows(m_runs, tr("Runs"));
    m_runs->setFocusPolicy(Qt::StrongFocus);
    m_runs->setColumnCount(3);
    m_runs->hideColumn(2);
    ui::showTwoLines(m_runs, 0, 2);
    m_listsAll->setAccessibleName(tr("List all runs"));
    m_runs->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    m_runs->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);

    QVBoxLayout *column = ui::panel(this, "panel");
    QHBoxLayout *header = ui::row({m_heading, m_listsAll});
    header->setStretch(0, 1);
    ui::add(column, {header, m_noRuns, ui::growing(m_runs), ui::spacing(), m_detailHeading,
                     ui::leftRow({ui::buttonWhileEnabled(m_open, tr("Open in Play")),
                                  ui::buttonWhileEnabled(m_compare, tr("Side by side"))}),
                     ui::growing(m_detail)});

    connect(m_runs, &QTreeWidget::itemSelectionChanged, this, [this] {
        for (const QTreeWidgetItem *item : m_runs->selectedItems())
            m_store.show(item->data(0, Qt::UserRole).toString());
    });
    connect(table, &OutcomeTable::openWanted, m_open, &QAction::trigger);
    connect(table, &RowTable::currentRowChanged, this, &RunPanel::showDetail);
    connect(&store, &RunStore::listed, this, &RunPanel::list);
    connect(&store, &RunStore::targetOpened, this, &RunPanel::list);
    connect(m_listsAll, &QCheckBox::toggled, this, &RunPanel::list);
    connect(&store, &RunStore::shownReplaced, this, &RunPanel::markShown);
    connect(&store, &RunStore::scored, this, &RunPanel::showDetail);
    showDetail();
}

void RunPanel::list()
{
    const QSignalBlocker blocker(m_runs);
    m_runs->clear();
    const QString target = m_store.openTarget().targetText();
    const bool listsAll = m_listsAll->isChecked() || target.isEmpty();
    const auto isOwn = [&](const RunStore::Entry &entry) { return entry.target == target; };
    m_heading->setText((listsAll ? tr("All runs") : tr("Runs of this environment")).toUpper());
    m_listsAll->setVisible(!target.isEmpty() && !std::ranges::all_of(m_store.entries(), isOwn));
    for (const RunStore::Entry &entry : m_store.entries()) {
        if (!listsAll && !isOwn(entry))
            continue;
        QStringList details{listsAll ? entry.title : QString(), entry.started.toString("d MMM HH:mm"),
                            entry.size};
        details.removeAll(QString());
        const QString when = details.join(" · ");
        auto *item = new QTreeWidgetItem(m_runs, {entry.caption, entry.mean, when});
        item->setData(0, Qt::UserRole, entry.folder);
        item->setData(1, ui::ToneRole, static_cast<int>(ui::Tone::Quiet));
        item->setFont(1, theme::font(theme::Font::Code));
        item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
        for (const int column : {0, 1})
            item->setToolTip(
                column,
                ui::plainToolTip(QStringList{shortened(item->text(0), 300), when, entry.score}.join('\n')));
    }
    m_noRuns->setVisible(m_runs->topLevelItemCount() == 0);
    markShown();
}

void RunPanel::markShown()
{
    const QSignalBlocker blocker(m_runs);
    const QModelIndexList shown =
        m_runs->model()->match(m_runs->model()->index(0, 0), Qt::UserRole,
                               m_store.shown() ? m_store.shown()->folder() : QString(), 1, Qt::MatchExactly);
    m_runs->setCurrentIndex(shown.value(0));
}

void RunPanel::showDetail()
{
    const Outcome *outcome = m_table->current();
    m_open->setEnabled(outcome != nullptr);
    m_compare->setEnabled(outcome && m_table->counterpartOf(*outcome));
    m_detailHeading->setText((outcome           ? m_store.shown()->settings().captionOf(outcome->episode)
                              : m_store.shown() ? tr("Settings")
                                                : QString())
                                 .toUpper());
    if (const QString text = outcome ? episodeText(*outcome) : settingsText();
        text != m_detail->toPlainText())
        m_detail->setPlainText(text);
}

QString RunPanel::episodeText(const Outcome &outcome) const
{
    QStringList lines{
        tr("%1 after %2, in %3")
            .arg(endText(outcome), counted(outcome.steps, "step"), durationCaption(outcome.milliseconds)),
        tr("return: %1").arg(scoreText(m_store.scores().returnOf(outcome))),
        tr("final reward: %1").arg(scoreText(outcome.isUnscored ? noNumber : outcome.finalReward))};
    for (const auto &[path, score] : outcome.parts)
        lines.append(compose("%1: %2", path, scoreText(score)));
    if (outcome.tokens.total() > 0)
        lines.append(tr("tokens: %1 read, %2 written").arg(outcome.tokens.input).arg(outcome.tokens.output));
    if (outcome.invalid > 0)
        lines.append(counted(outcome.invalid, "invalid answer"));
    if (!outcome.error.isEmpty())
        lines.append('\n' + outcome.error);
    if (outcome.end >= Outcome::End::Stopped && outcome.line.size < heavyBytes)
        lines.append('\n' + noteText(RunEpisodes(*m_store.shown(), {}).lastNote(outcome)));
    return lines.join('\n').trimmed();
}

QString RunPanel::settingsText() const
{
    if (!m_store.shown())
        return {};
    const RunHeader &header = m_store.shown()->header();
    QStringList lines{tr("started: %1").arg(header.environment.started.toString("yyyy-MM-dd HH:mm")),
                      tr("target: %1").arg(header.environment.target)};
    const Json parameters = header.settings.toParameters();
    for (const auto &parameter : parameters.items())
        lines.append(compose("%1: %2", parameter.key(), plainText(parameter.value())));
    return lines.join('\n');
}

void RunPanel::compareEpisodes()
{
    const Outcome &outcome = *m_table->current();
    m_store.readEpisode(
        *m_store.baseline(), m_table->counterpartOf(outcome)->episode,
        [this, run = m_store.shown(), episode = outcome.episode](const SharedEpisode &before) {
            m_store.readEpisode(*run, episode, [this, before](const SharedEpisode &after) {
                emit comparisonWanted(before, after);
            });
        });
}

} // namespace es
