#include "episodelist.h"

#include "core/shapes/captions.h"

#include <QKeyEvent>

namespace es {

EpisodeList::EpisodeList(SavedEpisodes &episodes, Commands &commands, QWidget *mode)
    : m_opener(episodes.opener()),
      m_library(episodes.library()),
      m_table(new RowTable(tr("Episodes"), std::bind_front(&EpisodeList::text, this))),
      m_search(ui::lineEdit(tr("Search episodes"), tr("Search"),
                            tr("Words of a name, an environment, a date or an action"))),
      m_tools(new QWidget)
{
    constexpr int width = theme::numberColumnWidth;
    m_table->setColumns({{tr("Name")},
                         {tr("Environment"), 2 * width, false, ui::Tone::Quiet},
                         {tr("Steps"), width, true},
                         {tr("Return"), width + theme::gap, true},
                         {tr("Outcome"), width * 3 / 2, true, ui::Tone::Quiet}});
    m_table->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_table->setFocusPolicy(Qt::StrongFocus);
    // Later, because renaming reorders the rows under the editor.
    m_table->setRenamer([this](int row, const QString &name) {
        QTimer::singleShot(
            0, this, [this, path = m_listed[row].path, name] { report(m_library.rename(path, name), {}); });
    });
    setLayout(ui::row({m_table}));
    addCommands(commands, mode);
    m_search->setProperty("look", "compact");
    m_search->setMinimumWidth(width);
    m_tools->setLayout(
        ui::row({m_search, ui::button(m_open, tr("Open"), "flat"),
                 ui::button(m_compare, tr("Compare"), "flat"), ui::button(m_rename, tr("Rename"), "flat"),
                 ui::button(m_delete, tr("Delete"), "flat"), ui::button(m_undo, tr("Undo"), "flat")}));

    connect(&m_library, &EpisodeLibrary::changed, this, &EpisodeList::list);
    connect(m_search, &QLineEdit::textChanged, this, &EpisodeList::list);
    m_search->installEventFilter(this);
    connect(m_table, &RowTable::selectedRowsChanged, this, &EpisodeList::refresh);
    connect(m_table, &QAbstractItemView::activated, m_open, &QAction::trigger);
    connect(&m_play, &PlayModel::played, this, [this] {
        if (isVisible())
            m_library.note(*m_play.episode());
    });
    list();
}

void EpisodeList::addCommands(Commands &commands, QWidget *mode)
{
    m_open = commands.add(mode, CommandGroup::Saved, tr("Open the selected episode"), {},
                          [this] { m_opener.openEpisode(m_table->selectedKeys().first()); });
    m_compare = commands.add(mode, CommandGroup::Saved,
                             tr("Compare the two selected episodes, or one with that on show"), {},
                             [this] { compare(); });
    m_rename = commands.add(mode, CommandGroup::Saved, tr("Rename the selected episode"), Qt::Key_F2, [this] {
        emit attentionNeeded();
        m_table->edit(m_table->selectionModel()->selectedRows().first());
    });
    m_delete = commands.add(mode, CommandGroup::Saved, tr("Delete the selected episodes"),
                            QKeySequence::Delete, [this] { remove(); });
    m_undo = commands.add(mode, CommandGroup::Saved, tr("Undo deleting or renaming an episode"),
                          QKeySequence::Undo, [this] { report(m_library.undo(), tr("Undone")); });
    // Their keys work only in the list, where the user can see what they apply to.
    for (QAction *action : {m_rename, m_delete, m_undo}) {
        mode->removeAction(action);
        action->setShortcutContext(Qt::WidgetShortcut);
    }
    m_table->addActions({m_open, m_compare, m_rename, m_delete, m_undo});
    m_table->setContextMenuPolicy(Qt::ActionsContextMenu);
}

void EpisodeList::focusSearch()
{
    m_search->setFocus();
    m_search->selectAll();
}

bool EpisodeList::eventFilter(QObject * /*search*/, QEvent *event)
{
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent *>(event)->key() : 0;
    if (key != Qt::Key_Down && key != Qt::Key_Return && key != Qt::Key_Enter)
        return false;
    m_table->selectRow(0);
    m_table->setFocus();
    return true;
}

void EpisodeList::showEvent(QShowEvent * /*event*/)
{
    m_library.note(*m_play.episode());
    m_library.refresh();
}

QString EpisodeList::text(int row, int column) const
{
    if (row >= std::ssize(m_listed))
        return {};
    const EpisodeLibrary::Entry &entry = m_listed[row];
    if (column == Name)
        return entry.name;
    if (entry.problem)
        return column == Environment ? entry.problem->message
               : column == Outcome   ? tr("unreadable")
                                     : QString();
    switch (column) {
    case Environment:
        return entry.title;
    case Steps:
        return QString::number(entry.last.step);
    case Return:
        return rewardCaption(entry.last.total);
    default:
        return entry.wasJoinedLate                      ? tr("joined late")
               : entry.last.done                        ? tr("done")
               : entry.path == m_play.episode()->path() ? tr("playing")
                                                        : tr("unfinished");
    }
}

void EpisodeList::list()
{
    m_listed.clear();
    QStringList paths;
    for (const EpisodeLibrary::Entry &entry : m_library.entries()) {
        if (entry.matches(m_search->text())) {
            m_listed.push_back(entry);
            paths.append(entry.path);
        }
    }
    m_table->setKeys(paths);
    m_table->setEmptyText(m_library.entries().empty()
                              ? tr("Every episode is saved here, from its first step on.")
                              : tr("No episode matches. Try fewer words."));
    refresh();
}

void EpisodeList::compare()
{
    m_reading.start(readAndCompare(m_table->selectedKeys()), [this](const Result<> &outcome) {
        if (!outcome)
            emit announced(outcome.error().summary());
    });
}

Task<> EpisodeList::readAndCompare(QStringList paths)
{
    // Two selected ones are listed newest first, and the older belongs on the left.
    ES_TRY_VALUE(const SharedEpisode left, m_opener.readEpisode(paths.last()));
    SharedEpisode right = m_play.timeline().episode();
    if (paths.size() > 1) {
        ES_TRY_VALUE(right, m_opener.readEpisode(paths.first()));
    }
    emit comparisonWanted(left, right);
    co_return {};
}

void EpisodeList::remove()
{
    const QStringList paths = m_table->selectedKeys();
    report(m_library.remove(paths),
           tr("Deleted %1. Undo brings that back.").arg(counted(paths.size(), "episode")));
}

void EpisodeList::report(const Result<> &outcome, const QString &success)
{
    emit announced(outcome ? success : outcome.error().summary());
}

void EpisodeList::refresh()
{
    const qsizetype selected = m_table->selectedKeys().size();
    m_open->setEnabled(selected == 1);
    m_rename->setEnabled(selected == 1);
    m_compare->setEnabled(selected == 2 || (selected == 1 && m_play.timeline().turnCount() > 0));
    m_delete->setEnabled(selected > 0);
    m_undo->setEnabled(m_library.canUndo());
}

} // namespace es
