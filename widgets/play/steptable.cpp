#include "steptable.h"

#include "core/shapes/captions.h"
#include "core/shapes/changes.h"

#include "core/base/text.h"
#include "core/shapes/pageactions.h"
#include <QHeaderView>

namespace es {

StepTable::StepTable(DebugModel &debug, QAction *debugStep, Width width)
    : RowTable(tr("Steps"), std::bind_front(&StepTable::text, this)),
      m_play(debug.openTarget().play()),
      m_log(debug.openTarget().log()),
      m_timeline(m_play.timeline()),
      m_width(width)
{
    constexpr int number = theme::numberColumnWidth;
    const bool isNarrow = width == Width::Narrow;
    setColumns({{"#", isNarrow ? number / 2 : number * 5 / 6, false, ui::Tone::Quiet},
                {tr("Action"), isNarrow ? 0 : number * 5 / 2},
                {tr("What changed"), 0, false, ui::Tone::Quiet},
                {tr("Reward"), number, true},
                {tr("Return"), number + theme::gap, true},
                {tr("Time"), number + theme::gap, true, ui::Tone::Quiet},
                {tr("Printed"), 0, false, ui::Tone::Quiet},
                {tr("Model output"), 0}});
    horizontalHeader()->moveSection(Printed, Reward);
    horizontalHeader()->moveSection(Words, Observation);
    setColumnHidden(Words, true);
    // The narrow table has the picture above it, and the observation's tree below.
    for (const ColumnIndex column : {Observation, Return, Time})
        setColumnHidden(column, isNarrow);
    setTones([this](int row, int /*column*/) {
        const auto [turn, failed] = contentOf(row);
        return failed                                         ? std::optional(ui::Tone::Bad)
               : firstChange() && firstChange()->step == turn ? std::optional(ui::Tone::Warning)
                                                              : std::nullopt;
    });
    countRows();
    setCurrentIndex(model()->index(rowOf(m_timeline.cursor()), 0));
    followLiveEpisode();

    connect(&m_log, &RunLog::changed, this, &StepTable::followLiveEpisode);
    connect(&m_play, &PlayModel::statusChanged, this, &StepTable::followLiveEpisode);
    connect(&m_timeline, &Timeline::episodeReplaced, this, [this] {
        m_reading.cancel();
        m_captions.clear();
        showWords(false);
        countRows();
    });
    connect(&m_timeline, &Timeline::turnsAppended, this, [this] { countRows(); });
    const auto readDirections = [this] {
        const Json &action = member(m_timeline.episode()->header().description.schemas, "action");
        m_directions = directionsOf(SchemaDocument::compileOrOpen(action).root());
    };
    readDirections();
    connect(&m_timeline, &Timeline::episodeReplaced, this, readDirections);
    connect(&m_timeline, &Timeline::turnShown, this, [this] {
        // A web page's actions have longer captions than its changes do.
        if (const bool isPage = looksLikeWebPage(m_timeline.shown().observation());
            m_width == Width::Full && m_timeline.shown().exists()
            && std::exchange(m_showsPages, isPage) != isPage)
            horizontalHeader()->resizeSection(Action, theme::numberColumnWidth * (isPage ? 8 : 5) / 2);
        if (m_timeline.shown().exists())
            keepCaptions(m_timeline.shownIndex(),
                         captionsOf(m_timeline.shown(), m_timeline.previous(), m_directions));
    });
    connect(&m_timeline, &Timeline::cursorMoved, this, [this] {
        if (!currentIndex().isValid() || contentOf(currentIndex().row()).first != m_timeline.cursor())
            setCurrentIndex(model()->index(rowOf(m_timeline.cursor()), 0));
        // The scroll bar learns of new rows only later.
        updateGeometries();
        scrollTo(currentIndex());
    });
    connect(this, &RowTable::currentRowChanged, this, [this, &debug](int row) {
        if (row < 0 || m_timeline.cursor() < 0)
            return;
        const auto [turn, failed] = contentOf(row);
        m_timeline.setCursor(turn);
        debug.chooseFailedStep(failed);
    });
    setContextMenuPolicy(Qt::CustomContextMenu);
    connect(this, &QWidget::customContextMenuRequested, this, [this, debugStep](const QPoint &point) {
        auto *menu = new QMenu(this);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        menu->addAction(debugStep);
        menu->popup(viewport()->mapToGlobal(point));
    });
}

const Divergence *StepTable::firstChange() const
{
    const std::optional<PlayModel::DivergedReplay> &divergedReplay = m_play.divergedReplay();
    return divergedReplay && divergedReplay->first && m_play.isOnShow() ? &*divergedReplay->first : nullptr;
}

std::span<const PlayModel::FailedStep> StepTable::failedSteps() const
{
    return m_play.isOnShow() ? std::span(m_play.failedSteps()) : std::span<const PlayModel::FailedStep>();
}

int StepTable::rowOf(int turn) const
{
    return turn
           + static_cast<int>(
               std::ranges::lower_bound(failedSteps(), turn, {}, &PlayModel::FailedStep::afterTurn)
               - failedSteps().begin());
}

std::pair<int, const PlayModel::FailedStep *> StepTable::contentOf(int row) const
{
    int failures = 0;
    for (const PlayModel::FailedStep &failed : failedSteps()) {
        if (failed.afterTurn + failures + 1 == row)
            return {failed.afterTurn, &failed};
        if (failed.afterTurn + failures + 1 < row)
            ++failures;
    }
    return {row - failures, nullptr};
}

void StepTable::countRows()
{
    setRowCount(m_timeline.turnCount() + static_cast<int>(failedSteps().size()));
}

void StepTable::followLiveEpisode()
{
    if (const int rows = model()->rowCount();
        !failedSteps().empty() && rows == rowOf(m_timeline.turnCount()) - 1) {
        countRows();
        updateGeometries();
        scrollToBottom();
        // Selecting the failed step makes it the one to debug.
        if (m_timeline.cursor() == m_timeline.turnCount() - 1)
            setCurrentIndex(model()->index(rows, 0));
    }
    const Divergence *change = firstChange();
    const bool hasPrinted = m_log.hasPrintedInTurns() && m_play.isOnShow();
    if (isColumnHidden(Printed) == hasPrinted)
        setColumnHidden(Printed, !hasPrinted);
    if (hasPrinted)
        refresh();
    const int marked = change ? rowOf(change->step) : -1;
    if (std::exchange(m_markedRow, marked) == marked)
        return;
    setMarkedRow(marked);
    const bool showsTwoRewards = change && change->difference.path == "reward";
    horizontalHeader()->resizeSection(Reward, theme::numberColumnWidth * (showsTwoRewards ? 3 : 2) / 2);
    if (change && m_width == Width::Narrow)
        scrollTo(model()->index(std::min(marked, m_timeline.turnCount() - 1), 0));
}

StepTable::Captions StepTable::captionsOf(const Turn &turn, const Turn &before,
                                          const std::optional<Directions> &directions)
{
    const QString brief = directions && turn.step > 0 ? moveCaption(turn.input, *directions)
                                                      : pageActionCaption(turn.input, before.observation());
    const QString input = brief.isEmpty() ? actionCaption(turn.input) : brief;
    const QString reset = turn.input.empty() ? tr("reset") : tr("reset, %1").arg(input);
    const auto invalid = static_cast<qint64>(member(turn.note, "unusable").size());
    const QString words =
        (invalid > 0 ? tr("(after %1) ").arg(counted(invalid, "invalid answer")) : QString())
        + textOf(member(turn.note, "words"));
    return {turn.step == 0 ? reset : input, changesCaption(before, turn), words};
}

void StepTable::keepCaptions(int index, const Captions &captions)
{
    m_captions.insert(index, new Captions(captions));
    // Later, since this may be while the table is painted.
    if (!captions.words.isEmpty() && m_width == Width::Full && isColumnHidden(Words))
        QTimer::singleShot(0, this, [this] { showWords(true); });
}

void StepTable::showWords(bool shows)
{
    if (isColumnHidden(Words) != shows)
        return;
    setColumnHidden(Words, !shows);
    // The model's output needs the room, and the observation is in the panel above.
    setColumnHidden(Observation, shows);
    setColumnHidden(Time, shows);
}

StepTable::Captions StepTable::captions(int index)
{
    // A screenful of rows is read within one frame.
    constexpr qint64 lightBytes = heavyBytes / 32;
    if (const Captions *known = m_captions.object(index))
        return *known;
    const bool heavy = m_timeline.episode()->bytesWithoutState(index) > lightBytes;
    if (heavy && m_reading.isBusy())
        return {"…", "…"};
    const auto read = [episode = m_timeline.episode(), index, directions = m_directions] {
        return captionsOf(episode->turnWithoutState(index),
                          index > 0 ? episode->turnWithoutState(index - 1) : Turn(), directions);
    };
    if (!heavy) {
        keepCaptions(index, read());
        return *m_captions.object(index);
    }
    // Painting again asks for the next row that is missing.
    m_reading.run(true, read, [this, index](const Captions &made) {
        keepCaptions(index, made);
        refresh();
    });
    return {"…", "…"};
}

QString StepTable::text(int row, int column)
{
    const auto [turn, failed] = contentOf(row);
    if (failed) {
        const int causeColumn = !isColumnHidden(Observation) ? Observation
                                : !isColumnHidden(Words)     ? Words
                                                             : Printed;
        return column == Number   ? "✕"
               : column == Action ? actionCaption(failed->action)
                                        + (isColumnHidden(causeColumn) ? ": " + failed->cause : QString())
               : column == causeColumn ? failed->cause
                                       : QString();
    }
    if (turn >= m_timeline.turnCount())
        return {};
    const TurnFacts facts = m_timeline.episode()->facts(turn);
    const Divergence *change = firstChange() && firstChange()->step == turn ? firstChange() : nullptr;
    switch (column) {
    case Number:
        return QString::number(facts.step) + (change ? "*" : "");
    case Printed:
        return m_log.printedAt(turn);
    case Action:
        return captions(turn).action;
    case Words:
        return captions(turn).words;
    case Observation:
        return captions(turn).observation;
    case Reward:
        if (change && change->difference.path == "reward")
            return rewardCaption(m_play.divergedReplay()->original->facts(turn).reward) + " → "
                   + rewardCaption(facts.reward);
        return rewardCaption(facts.reward);
    case Return:
        return rewardCaption(facts.total);
    default:
        return facts.milliseconds > 0 ? durationCaption(facts.milliseconds) : "–";
    }
}

} // namespace es
