#include "comparepage.h"

#include "core/base/text.h"
#include "core/episode/library.h"
#include "core/shapes/captions.h"
#include "widgets/views/viewdeck.h"

namespace es {

ComparePage::ComparePage(Comparison &comparison, Commands &commands)
    : m_commands(commands),
      m_comparison(comparison),
      m_summary(new Notice(tr("Comparison"))),
      m_differences(new RowTable(
          tr("Differences"),
          [this](int row, int column) {
              const std::vector<Difference> &found = m_comparison.differencesAtCursor();
              return row < std::ssize(found)
                         ? QStringList{found[row].path, found[row].expected, found[row].actual}.at(column)
                         : QString();
          },
          tr("The episodes agree at this step."))),
      m_idsAndTimes(ui::checkBox(tr("Ignore ids and times"),
                                 tr("Episode and session ids, UUIDs, timestamps and measured durations"))),
      m_ignored(ui::lineEdit(tr("Ignored paths"), tr("Also ignore, such as info.latency, items[*].id"),
                             tr("Paths that may differ, with commas between. They are kept for this "
                                "environment, and Branch here uses them too.")))
{
    setFocusPolicy(Qt::ClickFocus);
    const auto moveBy = [this](int turns) {
        return [this, turns] { m_comparison.setCursor(m_comparison.cursor() + turns); };
    };
    QHBoxLayout *header = ui::row(
        {m_summary, addButton("‹", tr("Previous step"), Qt::Key_PageUp, moveBy(-1)),
         addButton("›", tr("Next step"), Qt::Key_PageDown, moveBy(1)),
         addButton(tr("Previous difference"), tr("Previous difference"), QKeySequence("Shift+F3"),
                   [this] { m_comparison.findDifference(-1); }),
         addButton(tr("Next difference"), tr("Next difference"), Qt::Key_F3,
                   [this] { m_comparison.findDifference(1); }),
         addButton(tr("Close"), tr("Close the comparison"), Qt::Key_Escape, [this] { emit closed(); })});
    header->setStretch(0, 1);
    header->setContentsMargins(theme::margin, theme::gap, theme::margin, theme::gap);

    QSplitter *sides = ui::splitter("compareSides", Qt::Horizontal,
                                    {createSide(m_comparison.left()), createSide(m_comparison.right())});
    sides->setSizes({theme::windowWidth, theme::windowWidth});
    QSplitter *rows = ui::splitter("compareRows", Qt::Vertical, {sides, createDifferences()});
    rows->setStretchFactor(0, 1);
    rows->setSizes({theme::bottomPanelHeight, theme::bottomPanelHeight});
    QVBoxLayout *layout = ui::panel(this, "canvas", {}, 0);
    ui::add(layout, {header, ui::growing(rows)});
    connect(&m_comparison, &Comparison::changed, this, &ComparePage::refresh);
}

QPushButton *ComparePage::addButton(const QString &text, const QString &title, const QKeySequence &key,
                                    std::function<void()> run)
{
    QPushButton *button = ui::button(m_commands.add(this, CommandGroup::Steps, title, key, std::move(run)));
    button->setText(text);
    return button;
}

bool ComparePage::event(QEvent *event)
{
    // So that the palette offers them only during a comparison.
    if (event->type() == QEvent::Show || event->type() == QEvent::Hide) {
        for (QAction *action : actions())
            action->setEnabled(event->type() == QEvent::Show);
    }
    return QWidget::event(event);
}

QWidget *ComparePage::createSide(Timeline &timeline)
{
    auto *deck = new ViewDeck(timeline);
    QLabel *name = ui::paragraph({}, ui::Tone::Normal, theme::Font::Strong);
    QLabel *turn = ui::paragraph({}, ui::Tone::Quiet, theme::Font::Code);
    auto *side = new QWidget;
    QVBoxLayout *column = ui::panel(side, "canvas");
    ui::add(column, {name, turn, deck->header(), ui::growing(deck)});
    connect(deck, &ViewDeck::announced, this, &ComparePage::announced);
    connect(&timeline, &Timeline::turnShown, this, [&timeline, name, turn] {
        const Episode &episode = *timeline.episode();
        name->setText(episode.caption());
        if (const Turn &shown = timeline.shown(); shown.exists()) {
            turn->setText(tr("Step %1 of %2: %3 · reward %4 · return %5")
                              .arg(toQString(shown.step), toQString(episode.stepCount()),
                                   shown.step == 0 ? tr("reset") : shortened(actionCaption(shown.input), 40),
                                   rewardCaption(shown.reward()),
                                   rewardCaption(episode.facts(timeline.shownIndex()).total)));
        }
    });
    return side;
}

QWidget *ComparePage::createDifferences()
{
    m_differences->setColumns({{tr("Path")}, {tr("Left")}, {tr("Right")}});
    m_differences->setFocusPolicy(Qt::StrongFocus);
    QPushButton *ignore =
        ui::button(tr("Ignore selected"), tr("Add the selected path to those that may differ"));
    ignore->setEnabled(false);
    connect(m_differences, &RowTable::selectedRowsChanged, ignore,
            [this, ignore] { ignore->setEnabled(!m_differences->selectedKeys().isEmpty()); });
    connect(ignore, &QPushButton::clicked, this, [this] {
        m_ignored->setText((m_comparison.ignored().paths + m_differences->selectedKeys()).join(", "));
        applyRules();
    });
    connect(m_idsAndTimes, &QCheckBox::clicked, this, &ComparePage::applyRules);
    connect(m_ignored, &QLineEdit::editingFinished, this, &ComparePage::applyRules);

    auto *panel = new QWidget;
    QVBoxLayout *column = ui::panel(panel, "panel", ui::shallowMargins);
    ui::add(column, {ui::row({m_idsAndTimes, m_ignored, ignore}), ui::growing(m_differences)});
    return panel;
}

void ComparePage::open(const SharedEpisode &left, const SharedEpisode &right)
{
    m_comparison.open(left, right);
    m_idsAndTimes->setChecked(m_comparison.ignored().idsAndTimes);
    m_ignored->setText(m_comparison.ignored().paths.join(", "));
    setFocus();
}

void ComparePage::applyRules()
{
    static const QRegularExpression comma(R"(\s*,\s*)");
    m_comparison.setIgnored(
        {m_idsAndTimes->isChecked(), m_ignored->text().trimmed().split(comma, Qt::SkipEmptyParts)});
}

void ComparePage::refresh()
{
    const QStringList paths = mapped(m_comparison.differencesAtCursor(), &Difference::path);
    m_differences->setKeys(paths);
    const QString here =
        paths.isEmpty()
            ? tr("Step %1 is the same").arg(m_comparison.cursor())
            : tr("Step %1 differs in %2").arg(m_comparison.cursor()).arg(counted(paths.size(), "place"));
    switch (m_comparison.lastSearch()) {
    case Comparison::Search::Running:
        return m_summary->display(ui::Tone::Quiet, tr("Looking for a difference…"));
    case Comparison::Search::NothingAtAll:
        return m_summary->display(ui::Tone::Good, tr("The episodes agree at every step"));
    case Comparison::Search::NothingMore:
        return m_summary->display(ui::Tone::Quiet, tr("%1. No other step in that direction does.").arg(here));
    case Comparison::Search::Found:
        m_summary->display(paths.isEmpty() ? ui::Tone::Quiet : ui::Tone::Warning, here);
    }
}

} // namespace es
