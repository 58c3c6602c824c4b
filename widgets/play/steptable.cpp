#include "steptable.h"

#include "core/shapes/captions.h"

namespace es {

StepTable::StepTable(Timeline &timeline)
    : RowTable(tr("Steps"), std::bind_front(&StepTable::text, this)), m_timeline(timeline)
{
    constexpr int width = theme::numberColumnWidth;
    setColumns({{"#", width * 5 / 6, false, ui::Tone::Quiet},
                {tr("Action"), width * 5 / 2},
                {tr("Observation"), 0, false, ui::Tone::Quiet},
                {tr("Reward"), width, true},
                {tr("Return"), width + theme::gap, true},
                {tr("Time"), width + theme::gap, true, ui::Tone::Quiet}});

    connect(&timeline, &Timeline::episodeReplaced, this, [this] {
        m_reading.cancel();
        m_captions.clear();
        setRowCount(m_timeline.turnCount());
    });
    connect(&timeline, &Timeline::turnsAppended, this, [this] { setRowCount(m_timeline.turnCount()); });
    connect(&timeline, &Timeline::turnShown, this, [this] {
        if (m_timeline.shown().exists())
            m_captions.insert(m_timeline.shownIndex(), new Captions(captionsOf(m_timeline.shown())));
    });
    connect(&timeline, &Timeline::cursorMoved, this, [this] {
        setCurrentIndex(model()->index(m_timeline.cursor(), 0));
        // The scroll bar learns of new rows only later.
        updateGeometries();
        scrollTo(currentIndex());
    });
    connect(this, &RowTable::currentRowChanged, this, [this](int row) {
        if (row >= 0 && m_timeline.cursor() >= 0)
            m_timeline.setCursor(row);
    });
}

StepTable::Captions StepTable::captionsOf(const Turn &turn)
{
    const QString input = actionCaption(turn.input);
    const QString reset = turn.input.empty() ? tr("reset") : tr("reset, %1").arg(input);
    return {turn.step == 0 ? reset : input, observationCaption(turn.observation())};
}

StepTable::Captions StepTable::captions(int row)
{
    // A screenful of rows is read within one frame.
    constexpr qint64 lightBytes = heavyBytes / 16;
    if (const Captions *known = m_captions.object(row))
        return *known;
    const bool heavy = m_timeline.episode()->bytesWithoutState(row) > lightBytes;
    if (heavy && m_reading.isBusy())
        return {"…", "…"};
    const auto read = [episode = m_timeline.episode(), row] {
        return captionsOf(episode->turnWithoutState(row));
    };
    if (!heavy) {
        m_captions.insert(row, new Captions(read()));
        return *m_captions.object(row);
    }
    // Painting again asks for the next row that is missing.
    m_reading.run(true, read, [this, row](const Captions &made) {
        m_captions.insert(row, new Captions(made));
        refresh();
    });
    return {"…", "…"};
}

QString StepTable::text(int row, int column)
{
    if (row >= m_timeline.turnCount())
        return {};
    const TurnFacts facts = m_timeline.episode()->facts(row);
    switch (column) {
    case Number:
        return QString::number(facts.step);
    case Action:
        return captions(row).action;
    case Observation:
        return captions(row).observation;
    case Reward:
        return rewardCaption(facts.reward);
    case Return:
        return rewardCaption(facts.total);
    default:
        return facts.milliseconds > 0 ? durationCaption(facts.milliseconds) : "–";
    }
}

} // namespace es
