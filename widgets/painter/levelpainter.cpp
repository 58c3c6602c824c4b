#include "levelpainter.h"

#include "core/base/text.h"
#include "core/edit/yamledit.h"
#include "core/grid/bestplay.h"
#include "core/grid/puzzlesolver.h"
#include "core/shapes/captions.h"
#include "core/shapes/gridscene.h"
#include "widgets/theme/icons.h"

#include <cmath>

namespace es {

std::vector<LevelPainter::Command> LevelPainter::commands()
{
    const auto tool = [](Tool chosen) {
        return [chosen](LevelPainter &painter) { painter.m_tools->button(chosen)->click(); };
    };
    return {
        {tr("Brush"), Qt::Key_B, tool(Brush)},
        {tr("Rectangle"), Qt::Key_R, tool(Rectangle)},
        {tr("Fill"), Qt::Key_F, tool(Fill)},
        {tr("Erase"), Qt::Key_E, tool(Erase)},
        {tr("Values and best moves"), Qt::Key_V,
         [](LevelPainter &painter) { painter.m_showsSolution->click(); }},
        {tr("Rules"), Qt::Key_U, [](LevelPainter &painter) { painter.m_showsRules->click(); }},
        {tr("Undo"), QKeySequence("Ctrl+Z"), [](LevelPainter &painter) { painter.m_editor.undo(); }},
        {tr("Redo"), QKeySequence("Ctrl+Shift+Z"), [](LevelPainter &painter) { painter.m_editor.redo(); }},
        {tr("Zoom in"), Qt::Key_Plus, [](LevelPainter &painter) { painter.m_canvas->zoomBy(1.5); }},
        {tr("Zoom out"), Qt::Key_Minus, [](LevelPainter &painter) { painter.m_canvas->zoomBy(1 / 1.5); }}};
}

LevelPainter::LevelPainter(CodeEditor &editor, const Timeline &timeline)
    : m_editor(editor),
      m_canvas(new LevelCanvas),
      m_tiles(new TilePanel),
      m_tools(new QButtonGroup(this)),
      m_showsSolution(
          ui::button(tr("Values"), tr("Show each cell's optimal value and best move (V)"), "flat")),
      m_showsRules(ui::button(tr("Rules"), tr("Show the rewards, the size and the other rules"), "flat")),
      m_verdict(new Notice(tr("Level verdict"))),
      m_cell(ui::label({}, ui::Tone::Quiet, theme::Font::Small))
{
    setAccessibleName(tr("Paint"));
    const auto addKey = [this](const QKeySequence &key, std::function<void()> run) {
        QAction *action = addAction({}, key, this, std::move(run));
        action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    };
    for (const Command &command : commands())
        addKey(command.key, [this, run = command.run] { run(*this); });
    for (int tile = 0; tile < 9; ++tile)
        addKey(Qt::Key_1 + tile, [this, tile] { m_tiles->chooseTile(tile); });
    addKey(QKeySequence("Ctrl+Y"), [this] { m_editor.redo(); });

    m_cell->setMinimumWidth(1);
    // The verdict has a fixed height, or the map would move under the brush when the verdict changes.
    m_verdict->setFixedHeight(2 * theme::rowHeight + theme::margin);
    auto *picture = new QVBoxLayout;
    picture->setContentsMargins(theme::gap, 0, theme::margin, theme::unit);
    picture->setSpacing(theme::unit);
    ui::add(picture, {createToolBar(), ui::growing(m_canvas), m_cell, m_verdict});
    m_side = ui::scrollingPanel(m_tiles);
    m_side->setFixedWidth(theme::tilePanelWidth);
    m_side->hide();
    connect(m_showsRules, &QPushButton::toggled, m_side, &QWidget::setVisible);
    QHBoxLayout *columns = ui::row({m_side});
    columns->setSpacing(0);
    columns->addLayout(picture, 1);
    setLayout(columns);

    connect(m_canvas, &LevelCanvas::strokeBegan, this, &LevelPainter::beginStroke);
    connect(m_canvas, &LevelCanvas::strokeMoved, this, &LevelPainter::extendStroke);
    connect(m_canvas, &LevelCanvas::strokeCancelled, this, &LevelPainter::read);
    connect(m_canvas, &LevelCanvas::strokeEnded, this, [this] {
        if (const std::optional<Stroke> stroke = std::exchange(m_stroke, std::nullopt))
            changeMap([&](LevelDraft &map) { map = stroke->draft; });
    });
    connect(m_canvas, &LevelCanvas::described, m_cell, &QLabel::setText);
    connect(m_tiles, &TilePanel::valueEdited, this, &LevelPainter::write);
    connect(m_tiles, &TilePanel::resized, this, [this](int rows, int columns) {
        changeMap([=](LevelDraft &map) {
            map.resize(rows > 0 ? rows : map.rows(), columns > 0 ? columns : map.columns());
        });
    });
    connect(m_tiles, &TilePanel::mazeWanted, this, [this](std::uint64_t seed) {
        changeMap([seed](LevelDraft &map) { map = generateMaze(map.rows(), map.columns(), seed); });
    });
    // With the focus on the canvas, Ctrl+Z undoes the level's edit instead of a field's typing.
    connect(m_tiles, &TilePanel::finished, m_canvas, qOverload<>(&QWidget::setFocus));
    connect(m_tiles, &TilePanel::tileChosen, this, [this] {
        if (m_tools->checkedId() == Erase)
            m_tools->button(Brush)->click();
    });
    const auto followAgent = [this, &timeline] {
        // In a set of levels, another may be in play.
        const Json &reset = member(timeline.episode()->header().description.schemas, "reset");
        if (hasMember(member(reset, "properties"), "split"))
            return m_canvas->setAgent({-1, -1});
        const Json &seen = timeline.shown().observation();
        m_canvas->setAgent(
            {gridIndex(member(seen, "x")).value_or(-1), gridIndex(member(seen, "y")).value_or(-1)});
    };
    connect(&timeline, &Timeline::turnShown, this, followAgent);
    followAgent();
    connect(&editor, &CodeEditor::textChanged, &m_readDelay, qOverload<>(&QTimer::start));
    read();
}

QLayout *LevelPainter::createToolBar()
{
    QHBoxLayout *bar = ui::row({});
    bar->setSpacing(0);
    const std::vector<Command> all = commands();
    for (const Tool tool : {Brush, Rectangle, Fill, Erase}) {
        QPushButton *button = ui::button(
            all[tool].title, compose("%1 (%2)", all[tool].title, all[tool].key.toString()), "flat");
        button->setText({});
        button->setIcon(theme::icon(std::array{"brush", "square", "paint-bucket", "eraser"}.at(tool)));
        button->setCheckable(true);
        button->setChecked(tool == Brush);
        m_tools->addButton(button, tool);
        bar->addWidget(button);
    }
    bar->addSpacing(theme::gap);
    bar->addWidget(m_tiles->swatches());
    bar->addStretch();
    m_showsRules->setCheckable(true);
    bar->addWidget(m_showsRules);
    m_showsSolution->setCheckable(true);
    m_showsSolution->setChecked(true);
    bar->addWidget(m_showsSolution);
    connect(m_showsSolution, &QPushButton::toggled, m_canvas, &LevelCanvas::setShowsSolution);
    bar->addWidget(ui::menuButton(tr("More"), tr("Undo, redo and zoom"), [this](QMenu &menu) {
        const std::vector<Command> offered = commands();
        for (auto command = std::ranges::find(offered, tr("Undo"), &Command::title); command != offered.end();
             ++command)
            menu.addAction(command->title + '\t' + command->key.toString(), this,
                           [this, run = command->run] { run(*this); });
    }));
    return bar;
}

void LevelPainter::read()
{
    m_readDelay.stop();
    m_stroke.reset();
    Result<WrittenLevel> parsed = parseWrittenLevel(withPlainLineEnds(m_editor.text()), tr("Line"));
    m_written = parsed ? std::optional(std::move(*parsed)) : std::nullopt;
    m_tiles->setEnabled(m_written.has_value());
    m_tiles->swatches()->setEnabled(m_written.has_value());
    m_canvas->viewport()->setEnabled(m_written.has_value());
    if (!m_written) {
        m_solving.cancel();
        return m_verdict->displayTextFault(parsed.error());
    }
    m_tiles->setLevel(*m_written);
    showLevel(m_written->level);
}

void LevelPainter::beginStroke(grid::Position cell, bool erases, bool withShift)
{
    if (m_readDelay.isActive())
        read();
    if (!m_written)
        return;
    const char32_t symbol =
        erases || m_tools->checkedId() == Erase ? LevelDraft::floorSymbol : m_tiles->symbol();
    const bool movesStart = symbol == startSymbol && m_tools->checkedId() == Brush && !withShift
                            && m_written->level.starts.size() == 1;
    m_stroke = Stroke{LevelDraft(m_written->rows), cell, cell, symbol, movesStart};
    extendStroke(cell);
}

void LevelPainter::extendStroke(grid::Position cell)
{
    if (!m_stroke || !m_written)
        return;
    Stroke &stroke = *m_stroke;
    const int tool = m_tools->checkedId();
    if (tool == Rectangle || stroke.movesStart)
        stroke.draft = LevelDraft(m_written->rows);
    if (stroke.movesStart)
        stroke.draft.moveStart(cell);
    else if (tool == Rectangle)
        stroke.draft.paintRectangle(stroke.first, cell, stroke.symbol);
    else if (tool == Fill)
        stroke.draft.fill(stroke.first, stroke.symbol);
    else
        stroke.draft.paintLine(stroke.last, cell, stroke.symbol);
    stroke.last = cell;
    showLevel(levelWithMap(stroke.draft.symbols(), *m_written));
}

void LevelPainter::changeMap(const std::function<void(LevelDraft &)> &change)
{
    if (!m_written)
        return;
    LevelDraft map(m_written->rows);
    change(map);
    if (map.symbols() == m_written->rows)
        read();
    else
        write({"map"}, map.mapText().toStdString());
}

void LevelPainter::write(const QStringList &path, const Json &value)
{
    const Result<QString> text = withYamlValue(m_editor.text(), path, value);
    if (text)
        m_editor.replaceText(*text);
    read();
    if (!text) {
        m_solving.cancel();
        m_verdict->display(text.error());
    }
}

void LevelPainter::showLevel(const grid::Level &level)
{
    m_canvas->setLevel(level);
    // A puzzle takes a search, for which the brush must not wait.
    showVerdict(level, level.isPuzzle() ? std::nullopt : std::optional(reachOf(level)), nullptr);
    struct Solved
    {
        Reach reach;
        Solution solution;
        QString loss;
    };
    const auto solve = [level] {
        const Strategy strategy(level);
        return Solved{reachOf(level), strategy.solution(), losingBestPlayIn(level, strategy)};
    };
    m_solving.run(true, solve, [this, level](const Solved &solved) {
        showVerdict(level, solved.reach, &solved.solution, solved.loss);
        m_canvas->setSolution(solved.solution);
    });
}

void LevelPainter::showVerdict(const grid::Level &level, const std::optional<Reach> &known,
                               const Solution *solution, const QString &loss)
{
    if (const QString lone = lonePortalIn(level); !lone.isEmpty())
        return m_verdict->display(ui::Tone::Warning, lone, tr("Paint a second one."));
    if (!known || known->gaveUp)
        return m_verdict->display(
            ui::Tone::Quiet,
            known ? tr("Whether it can be won is not known.") : tr("Looking for a way to win…"),
            known ? tr("It has more than %1 situations.").arg(PuzzleGraph::mostSituations) : QString());
    const Reach &reach = *known;
    const bool isTooFar = level.maxSteps > 0 && reach.longestWay > level.maxSteps;
    const QString message =
        !reach.hasGoal                                     ? tr("There is no goal.")
        : reach.strandedStarts == std::ssize(level.starts) ? tr("The goal cannot be reached.")
        : reach.strandedStarts > 0
            ? tr("%1 cannot reach the goal.").arg(counted(reach.strandedStarts, "start"))
        : isTooFar ? tr("The goal is %1 away, past the limit of %2.")
                         .arg(counted(reach.longestWay, "step"))
                         .arg(level.maxSteps)
                   : tr("The goal can be reached in %1.").arg(counted(reach.longestWay, "step"));
    QString values = tr("Computing the values…");
    if (solution) {
        double mean = 0;
        for (const grid::Position start : level.starts)
            mean += solution->values[level.indexOf(start)] / static_cast<double>(level.starts.size());
        const QString without = solution->ignoresPickups && solution->ignoresStepLimit
                                    ? tr(", pick-ups and step limit aside")
                                : solution->ignoresPickups   ? tr(", pick-ups aside")
                                : solution->ignoresStepLimit ? tr(", step limit aside")
                                                             : QString();
        values =
            solution->isUnbounded ? tr("No values: some loop pays without end.")
            : solution->gaveUp    ? tr("No values: they take too long to settle.")
            : std::isnan(mean)
                ? tr("No way from the start ends the episode.")
                : tr("The best play returns %1%2.").arg(rewardCaption(std::round(mean * 1e6) / 1e6), without);
    }
    const bool canBeWon = reach.hasGoal && reach.strandedStarts == 0 && !isTooFar;
    m_verdict->display(canBeWon && loss.isEmpty() ? ui::Tone::Good : ui::Tone::Warning,
                       canBeWon && !loss.isEmpty() ? loss : message, values);
}

} // namespace es
