#include "outputpanel.h"

#include "core/base/text.h"
#include "widgets/editor/queryfield.h"
#include "widgets/play/wireview.h"

#include <QHeaderView>
#include <QScrollBar>

namespace es {
namespace {

constexpr std::size_t mostMatches = 2000;

} // namespace

OutputPanel::OutputPanel(Studio &studio, Commands &commands, QWidget *mode, QAction *debugException)
    : m_documents(studio.documents),
      m_tabs(ui::tabBar(tr("Output"), {tr("Problems"), tr("Log"), tr("Wire"), tr("Search")})),
      m_problems(new ProblemView(studio.problems, studio.tests, commands, mode, debugException)),
      m_query(new QueryField(tr("Find in files")))
{
    const auto copyLog = [this] {
        ui::copyText(mapped(m_openTarget.log().lines(), &RunLog::Line::text).join('\n'));
    };
    QWidget *logTools =
        ui::tabTools({ui::button(commands.add(mode, CommandGroup::Panels, tr("Copy the log"), {}, copyLog),
                                 tr("Copy"), "flat"),
                      ui::button(commands.add(mode, CommandGroup::Panels, tr("Clear the log"), {},
                                              [this] { m_openTarget.log().clear(); }),
                                 tr("Clear"), "flat")});
    ui::layOutTabs(this, m_tabs,
                   {{m_problems, m_problems->tools()},
                    {createLog(), logTools},
                    {new WireView(studio.play), new QWidget},
                    {createSearch(), m_query}});

    for (const Tab tab : {Problems, Log, Wire}) {
        const QAction *action =
            commands.add(mode, CommandGroup::Panels,
                         tr("Show the %1 below the editor").arg(m_tabs->tabText(tab).toLower()),
                         QKeySequence(compose("Alt+%1", tab + 6)), [this, tab] { showTab(tab); });
        m_tabs->setTabToolTip(tab, action->toolTip());
    }
    connect(m_problems, &ProblemView::placeChosen, this,
            [this](const QString &path, int line) { emit placeChosen(path, line, 0); });
    connect(&studio.problems, &EditorProblems::changed, this, [this, &studio] {
        const std::size_t count = studio.problems.entries().size();
        m_tabs->setTabText(Problems, count > 0 ? tr("Problems %1").arg(count) : tr("Problems"));
    });
    connect(&studio.openTarget, &OpenTarget::opened, this, &OutputPanel::runSearch);
}

void OutputPanel::search(const QString &text)
{
    showTab(Search);
    m_query->begin(text);
}

QWidget *OutputPanel::createLog()
{
    const RunLog &log = m_openTarget.log();
    const auto cell = [&log](int row, int column) {
        if (row >= std::ssize(log.lines()))
            return QString();
        const RunLog::Line &line = log.lines()[row];
        return column > 0                    ? line.text
               : line.step == RunLog::noStep ? QString()
               : line.step == 0              ? tr("reset")
                                             : tr("step %1").arg(line.step);
    };
    auto *table =
        new RowTable(tr("Log"), cell, tr("What the environment prints appears here, beside its step."));
    table->setColumns({{tr("Step"), theme::numberColumnWidth, false, ui::Tone::Quiet}, {tr("Text")}});
    table->horizontalHeader()->hide();
    connect(&log, &RunLog::changed, table, [table, &log] {
        const bool follows = table->verticalScrollBar()->value() == table->verticalScrollBar()->maximum()
                             || !table->isVisible();
        table->setRowCount(static_cast<int>(log.lines().size()));
        if (follows)
            table->scrollToBottom();
    });
    return table;
}

QWidget *OutputPanel::createSearch()
{
    const auto cell = [this](int row, int column) {
        const FoundLine &found = m_found[row];
        return column > 0 ? found.text
                          : compose("%1:%2", ui::placeWithin(found.path, m_openTarget.target()->location),
                                    found.line);
    };
    m_matches = new RowTable(tr("Matches in files"), cell);
    m_matches->setColumns({{tr("Place"), theme::narrowestPanel, false, ui::Tone::Quiet}, {tr("Text")}});
    m_matches->setTextElideMode(Qt::ElideMiddle);
    m_matches->horizontalHeader()->hide();
    for (const auto chosen : {&RowTable::clicked, &RowTable::activated}) {
        connect(m_matches, chosen, this, [this](const QModelIndex &index) {
            const FoundLine found = m_found[index.row()];
            emit placeChosen(found.path, found.line, found.column);
        });
    }
    connect(m_query, &QueryField::edited, this, &OutputPanel::runSearch);
    connect(m_query, &QueryField::submitted, this, [this] {
        runSearch();
        m_matches->setFocus();
    });
    runSearch();
    return m_matches;
}

void OutputPanel::runSearch()
{
    const TextQuery query = m_query->query();
    const std::optional<Target> &target = m_openTarget.target();
    const QString root =
        target && !target->projectFolder().isEmpty() && !query.text.isEmpty() ? target->location : QString();
    m_searching.run(
        !root.isEmpty(),
        [root, query, unsaved = root.isEmpty() ? QMap<QString, QString>() : m_documents.unsavedTexts()] {
            return root.isEmpty() ? std::vector<FoundLine>() : findInFiles(root, query, unsaved, mostMatches);
        },
        [this, query](std::vector<FoundLine> found) {
            m_matches->setRowCount(0);
            m_found = std::move(found);
            m_matches->setRowCount(static_cast<int>(m_found.size()));
            m_matches->selectRow(0);
            m_matches->setEmptyText(
                query.text.isEmpty() ? tr("Type above to search the project's files.")
                : query.pattern().isValid()
                    ? tr("Nothing matches.")
                    : tr("This is not a valid regular expression: %1.").arg(query.pattern().errorString()));
            m_tabs->setTabText(
                Search,
                m_found.empty()
                    ? tr("Search")
                    : tr("Search %1%2").arg(m_found.size()).arg(m_found.size() == mostMatches ? "+" : ""));
        });
}

} // namespace es
