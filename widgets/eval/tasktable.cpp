#include "tasktable.h"

#include "core/base/text.h"
#include "core/eval/runreport.h"
#include "core/eval/taskreport.h"

#include <QHeaderView>

namespace es {

TaskTable::TaskTable(RunStore &store)
    : RowTable(tr("Tasks of the run"), std::bind_front(&TaskTable::text, this),
               tr("No episode has ended yet.")),
      m_store(store)
{
    constexpr int number = theme::numberColumnWidth;
    setFocusPolicy(Qt::StrongFocus);
    setColumns({{tr("Task"), number * 3 / 2, false, ui::Tone::Quiet},
                {tr("Text")},
                {tr("Rollouts"), number * 3 / 2},
                {{}, number * 7 / 4},
                {tr("Mean"), number, true}});
    setTones([this](int row, int column) -> std::optional<ui::Tone> {
        const TaskScore *score = scoreAt(row);
        if (!score || column != Group)
            return score && column == Rollouts && score->successes > 0 ? std::optional(ui::Tone::Good)
                                                                       : std::nullopt;
        return score->group == TaskScore::Group::Signal        ? ui::Tone::Normal
               : score->group == TaskScore::Group::NeverSolved ? ui::Tone::Warning
                                                               : ui::Tone::Quiet;
    });
    connect(&store, &RunStore::scored, this, [this] {
        setRowCount(static_cast<int>(m_store.scores().tasks.all.size()));
        fitColumn(Id, number * 2);
        fitColumn(Rollouts, number * 3 / 2);
        refresh();
    });
    connect(this, &RowTable::currentRowChanged, this, [this](int row) {
        if (const TaskScore *score = scoreAt(row))
            emit taskChosen(score->firstEpisode);
    });
}

// The task's text needs whatever the other columns can spare.
void TaskTable::fitColumn(int column, int widest)
{
    const int rows = model()->rowCount();
    int width = horizontalHeader()->sectionSizeHint(column);
    // The first and the last id are of the usual lengths.
    for (const int row : {0, rows - 1})
        width =
            std::max(width, QFontMetrics(theme::font(theme::Font::Code)).horizontalAdvance(text(row, column))
                                + theme::margin);
    horizontalHeader()->resizeSection(column, std::min(width, widest));
}

const TaskScore *TaskTable::scoreAt(int row) const
{
    const std::vector<TaskScore> &all = m_store.scores().tasks.all;
    return row >= 0 && row < std::ssize(all) ? &all[row] : nullptr;
}

QString TaskTable::rolloutsText(const TaskScore &score) const
{
    constexpr qint64 mostDots = 10;
    const std::optional<SuccessRule> &rule = m_store.scores().successRule;
    const qint64 rollouts = m_store.shown()->settings().rollouts;
    if (!rule || rollouts > mostDots)
        return rule ? tr("%1 of %2").arg(score.successes).arg(score.trials) : toQString(score.played);
    QString dots;
    for (qint64 episode = score.firstEpisode; episode < score.firstEpisode + rollouts; ++episode) {
        const Outcome *outcome = m_store.shown()->find(episode);
        dots += !outcome ? "·" : outcome->isSuccess(rule) ? "●" : outcome->isScored() ? "○" : "✕";
    }
    return dots;
}

QString TaskTable::text(int row, int column) const
{
    const TaskScore *score = scoreAt(row);
    if (!score)
        return {};
    const RunSettings &settings = m_store.shown()->settings();
    switch (column) {
    case Id:
        return settings.taskOf(score->firstEpisode).id;
    case Text:
        return shortened(settings.taskOf(score->firstEpisode).text(), 400);
    case Rollouts:
        return rolloutsText(*score);
    case Mean:
        return scoreText(score->meanReturn);
    default:
        return settings.rollouts > 1 ? groupText(score->group) : QString();
    }
}

} // namespace es
