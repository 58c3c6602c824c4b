#include "problemview.h"

#include "core/episode/library.h"
#include "widgets/play/acceptquestion.h"

#include <QFileInfo>
#include <QHeaderView>
#include <QKeyEvent>

namespace es {

ProblemView::ProblemView(EditorProblems &problems, TestEpisodes &tests, Commands &commands, QWidget *mode,
                         QAction *debugException)
    : m_problems(problems),
      m_tests(tests),
      m_table(
          new RowTable(tr("Problems"), std::bind_front(&ProblemView::text, this),
                       tr("Errors, Check's findings and test episodes that have changed are listed here."))),
      m_details(ui::textView(tr("Traceback"), QPlainTextEdit::WidgetWidth)),
      m_show(commands.add(
          mode, CommandGroup::Tests, tr("Show how the test episode has changed"), {},
          [this] { emit comparisonWanted(current()->test->stored, current()->test->replayed); })),
      m_accept(commands.add(mode, CommandGroup::Tests, tr("Accept the change of the test episode"), {},
                            [this] { accept(); })),
      m_debug(ui::button(debugException, tr("Debug the exception"), "flat")),
      m_tools(ui::tabTools(
          {m_debug, ui::button(m_show, tr("Show"), "flat"), ui::button(m_accept, tr("Accept"), "flat")}))
{
    m_table->setFont(theme::font(theme::Font::Body));
    m_table->setColumns({{{}, theme::rowHeight}, {tr("Problem")}, {tr("Place"), 0, true, ui::Tone::Quiet}});
    m_table->horizontalHeader()->setSectionResizeMode(2, QHeaderView::ResizeToContents);
    m_table->horizontalHeader()->setMinimumSectionSize(1);
    m_table->horizontalHeader()->hide();
    m_table->setMinimumHeight(theme::rowHeight);
    m_table->setTones([this](int row, int column) {
        return column > 0 ? std::nullopt
                          : std::optional(text(row, 0) == "▲" ? ui::Tone::Warning : ui::Tone::Bad);
    });
    m_details->setMinimumHeight(theme::rowHeight);
    m_details->setToolTip(tr("A double click or Enter on a file's line opens it"));
    m_details->installEventFilter(this);
    m_details->viewport()->installEventFilter(this);
    QVBoxLayout *column = ui::column(this, theme::unit);
    ui::add(column, {ui::growing(m_table), ui::growing(m_details)});

    connect(m_table, &RowTable::currentRowChanged, this, &ProblemView::showCurrent);
    for (const auto chosen : {&RowTable::clicked, &RowTable::activated})
        connect(m_table, chosen, this, &ProblemView::openCurrent);
    connect(&problems, &EditorProblems::changed, this, &ProblemView::list);
    connect(debugException, &QAction::enabledChanged, this, &ProblemView::showCurrent);
    list();
}

void ProblemView::openLatestError()
{
    const ProblemList &problems = m_openTarget.problems();
    const std::optional<Error> &cause = m_openTarget.problem();
    // Of a compiler's errors, the first is the one that counts.
    const auto named = std::ranges::find_if(problems.entries(), [&](const auto &entry) {
        return cause && entry.error.summary() == cause->summary();
    });
    const ProblemList::Entry *entry = named == problems.entries().end() ? problems.lastError() : &*named;
    m_table->selectRow(static_cast<int>(entry - problems.entries().data()));
    openCurrent();
}

bool ProblemView::eventFilter(QObject *watched, QEvent *event)
{
    // A view that was hidden when it got its text could not scroll.
    if (watched == m_details && event->type() == QEvent::Show)
        QTimer::singleShot(0, this, &ProblemView::scrollToCause);
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent *>(event)->key() : 0;
    if (key != Qt::Key_Return && key != Qt::Key_Enter && event->type() != QEvent::MouseButtonDblClick)
        return QWidget::eventFilter(watched, event);
    openDetailLine();
    return true;
}

const ProblemList::Entry *ProblemView::current() const
{
    const std::vector<ProblemList::Entry> &entries = m_problems.entries();
    const int row = m_table->currentIndex().row();
    return row >= 0 && row < std::ssize(entries) ? &entries[row] : nullptr;
}

QString ProblemView::folder() const
{
    return m_openTarget.target() ? m_openTarget.target()->location : QString();
}

QString ProblemView::text(int row, int column) const
{
    const std::vector<ProblemList::Entry> &entries = m_problems.entries();
    if (row >= std::ssize(entries))
        return {};
    const ProblemList::Entry &entry = entries[row];
    return column == 0   ? (entry.isWarning ? "▲" : "✕")
           : column == 1 ? entry.error.message
                         : entry.error.place.section('/', -1);
}

void ProblemView::list()
{
    const auto count = static_cast<int>(m_problems.entries().size());
    m_table->setRowCount(count);
    m_table->resizeColumnToContents(2);
    if (!current() && count > 0)
        m_table->selectRow(0);
    showCurrent();
}

void ProblemView::showCurrent()
{
    constexpr int mostRowsAboveDetails = 3;
    const ProblemList::Entry *entry = current();
    const bool isTest = entry && entry->test;
    m_show->setEnabled(isTest && entry->test->replayed);
    m_accept->setEnabled(isTest && entry->test->canBeAccepted);
    for (QWidget *button : m_tools->findChildren<QPushButton *>())
        button->setVisible(button == m_debug ? m_debug->isEnabled() && !isTest : isTest);
    const QString details = entry ? entry->explanation() : QString();
    m_details->setVisible(!details.isEmpty());
    if (std::exchange(m_fullDetails, details) != details) {
        m_details->setPlainText(entry ? entry->shortExplanation(folder()) : QString());
        // Later, because the layout has not made room yet.
        QTimer::singleShot(0, this, &ProblemView::scrollToCause);
    }
    m_table->setMaximumHeight(details.isEmpty() ? QWIDGETSIZE_MAX
                                                : std::min(m_table->model()->rowCount(), mostRowsAboveDetails)
                                                      * theme::rowHeight);
}

void ProblemView::scrollToCause()
{
    m_details->moveCursor(m_fullDetails.startsWith("Traceback") ? QTextCursor::End : QTextCursor::Start);
    m_details->ensureCursorVisible();
}

void ProblemView::openCurrent()
{
    if (const ProblemList::Entry *entry = current(); entry && QFileInfo(entry->file()).isFile())
        emit placeChosen(entry->file(), entry->line());
}

void ProblemView::openDetailLine()
{
    const ProblemList::Entry *entry = current();
    if (const auto place =
            entry ? entry->placeAt(m_details->textCursor().blockNumber(), folder()) : std::nullopt)
        emit placeChosen(place->path, place->line);
}

void ProblemView::accept()
{
    const TestResult test = *current()->test;
    askToAcceptReplay(this, *test.stored, *test.replayed, [this, test] {
        const Result<> accepted = m_tests.accept(test);
        emit announced(accepted
                           ? tr("“%1” now expects the current results").arg(EpisodeLibrary::nameOf(test.path))
                           : accepted.error().summary());
    });
}

} // namespace es
