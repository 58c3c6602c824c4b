#include "debugpanel.h"

#include "variabletree.h"

#include "core/shapes/captions.h"

#include <QHeaderView>
#include <QKeyEvent>

namespace es {

DebugPanel::DebugPanel(DebugModel &debug, const DebugCommands &commands)
    : m_debug(debug),
      m_status(new Notice(tr("Debugger status"))),
      m_warning(new Notice(tr("Debugger warning"))),
      m_continue(ui::button(commands.move(DebugModel::Move::Continue), {}, "primary")),
      m_pause(ui::button(commands.pause())),
      m_stack(new RowTable(tr("Stack"), std::bind_front(&DebugPanel::stackText, this))),
      m_variables(new VariableTree(debug)),
      m_results(ui::textView(tr("Results"))),
      m_expression(ui::lineEdit(tr("Expression"), tr("An expression or a statement"),
                                tr("Enter runs it in the chosen frame, and Up recalls an earlier one")))
{
    using enum DebugModel::Move;
    constexpr int mostResultLines = 500;
    m_stack->setColumns({{tr("Function")}, {tr("Place"), 0, true, ui::Tone::Quiet}});
    m_stack->horizontalHeader()->hide();
    m_stack->setTextElideMode(Qt::ElideMiddle);
    m_results->setMaximumBlockCount(mostResultLines);
    m_results->setFixedHeight(4 * theme::rowHeight);
    m_results->hide();
    m_expression->setFont(theme::font(theme::Font::Code));
    m_variables->setMinimumHeight(2 * theme::rowHeight);

    QHBoxLayout *header = ui::row({ui::heading(tr("Debug")), ui::button(commands.back(), {}, "flat"),
                                   ui::button(commands.restart(), tr("Restart"), "flat"),
                                   ui::button(commands.stop(), tr("Stop"), "flat")});
    header->setStretch(0, 1);
    ui::add(
        ui::panel(this, "panel", ui::shallowMargins),
        {header,
         ui::row({m_continue, m_pause, ui::button(commands.move(Over), tr("Over")),
                  ui::button(commands.move(Into), tr("Into")), ui::button(commands.move(Out), tr("Out"))}),
         m_status, m_warning, ui::heading(tr("Stack")), m_stack, ui::heading(tr("Variables")),
         ui::growing(m_variables), m_results, m_expression});

    connect(&debug, &DebugModel::changed, this, [this] {
        if (m_debug.state() == DebugModel::State::Running)
            m_slowLine.start();
        else
            refresh();
    });
    connect(&debug, &DebugModel::printed, this, &DebugPanel::print);
    connect(m_stack, &RowTable::currentRowChanged, &debug, &DebugModel::selectFrame);
    connect(m_expression, &QLineEdit::returnPressed, this, &DebugPanel::evaluate);
    refresh();
}

void DebugPanel::keyPressEvent(QKeyEvent *event)
{
    if (!m_expression->hasFocus() || (event->key() != Qt::Key_Up && event->key() != Qt::Key_Down))
        return QWidget::keyPressEvent(event);
    m_recalled =
        std::clamp<qsizetype>(m_recalled + (event->key() == Qt::Key_Up ? -1 : 1), 0, m_history.size());
    m_expression->setText(m_history.value(m_recalled));
}

QString DebugPanel::stackText(int row, int column) const
{
    const std::vector<DebugRun::Frame> &stack = m_debug.paused().stack;
    return row >= std::ssize(stack) ? QString()
           : column == 0            ? stack[row].function
                                    : compose("%1:%2", stack[row].path.section('/', -1), stack[row].line);
}

void DebugPanel::evaluate()
{
    const QString expression = m_expression->text().trimmed();
    if (expression.isEmpty() || !m_debug.frame())
        return;
    m_history.removeAll(expression);
    m_recalled = (m_history << expression).size();
    m_expression->clear();
    print(compose(">>> %1\n", expression));
    m_debug.evaluate(expression, [this](const Result<DebugModel::Variable> &result) {
        if (const QString text = result ? result->value : result.error().message; !text.isEmpty())
            print(text + '\n');
        m_variables->reload();
    });
}

void DebugPanel::print(const QString &text)
{
    constexpr qsizetype longest = 10'000;
    m_results->show();
    m_results->moveCursor(QTextCursor::End);
    m_results->insertPlainText(shortened(text, longest));
    m_results->ensureCursorVisible();
}

void DebugPanel::refresh()
{
    using enum DebugModel::State;
    constexpr int mostRows = 5;
    m_slowLine.stop();
    const DebugModel::State state = m_debug.state();
    const DebugRun::Pause &pause = m_debug.paused();
    const int frames = state == Paused ? static_cast<int>(pause.stack.size()) : 0;
    m_stack->setRowCount(frames);
    m_stack->selectRow(m_debug.frameIndex());
    m_stack->setFixedHeight(std::clamp(frames, 2, mostRows) * theme::rowHeight);
    m_continue->setVisible(state != Running);
    m_pause->setVisible(state == Running);
    if (m_debug.warning().isEmpty())
        m_warning->hide();
    else
        m_warning->display(ui::Tone::Warning, m_debug.warning());
    if (state == Idle) {
        m_results->clear();
        m_results->hide();
    }
    if (state == Failed)
        return m_status->display(m_debug.problem());
    if (state != Paused)
        return m_status->display(ui::Tone::Quiet, m_debug.activity() + "…");
    const QString where =
        pause.turn == 0 ? tr("Paused in the reset") : tr("Paused in step %1").arg(pause.turn);
    if (pause.exception.isEmpty())
        m_status->display(ui::Tone::Quiet, where, shortened(actionCaption(pause.input), 120));
    else
        m_status->display(ui::Tone::Bad, where, shortened(pause.exception, 300));
}

} // namespace es
