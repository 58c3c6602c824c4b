#include "sessionlist.h"

#include "core/shapes/captions.h"

namespace es {

SessionList::SessionList(SessionWatch &watch, Commands &commands, QWidget *mode)
    : m_watch(watch),
      m_table(new RowTable(tr("Sessions"), std::bind_front(&SessionList::text, this))),
      m_follow(commands.add(mode, CommandGroup::Saved, tr("Watch the selected session"), {},
                            [this] { m_watch.watch(std::string(chosen()->id)); })),
      m_record(commands.add(
          mode, CommandGroup::Saved, tr("Record the selected session, or stop"), {},
          [this] { m_watch.setRecording(std::string(chosen()->id), !chosen()->isRecording()); })),
      m_recordButton(ui::button(m_record, tr("Record"), "flat")),
      m_recordAll(commands.add(mode, CommandGroup::Saved, tr("Record all sessions, or stop"), {},
                               [this] { m_watch.setRecordingAll(!m_watch.recordedOfAll()); })),
      m_recordAllButton(ui::button(m_recordAll, tr("Record all"), "flat")),
      m_limitNote(ui::label(tr("Record all stopped at %1 episodes").arg(RecordingBudget::mostEpisodes),
                            ui::Tone::Warning)),
      m_tools(ui::tabTools(
          {m_limitNote, ui::button(m_follow, tr("Watch"), "flat"), m_recordButton, m_recordAllButton}))
{
    constexpr int width = theme::numberColumnWidth;
    m_table->setColumns({{tr("Session"), 2 * width},
                         {tr("Episode"), width, true},
                         {tr("Step"), width, true},
                         {tr("Return"), width * 3 / 2, true},
                         {{}, 0, true, ui::Tone::Quiet}});
    m_table->setFocusPolicy(Qt::StrongFocus);
    setLayout(ui::row({m_table}));

    // A thousand sessions may come at once, so changes are gathered.
    connect(&watch, &SessionWatch::changed, this, [this] {
        if (!m_nextListing.isActive())
            m_nextListing.start();
    });
    connect(&watch, &SessionWatch::recordingEnded, this, &SessionList::announced);
    connect(m_table, &RowTable::selectedRowsChanged, this, &SessionList::refresh);
    connect(m_table, &QAbstractItemView::activated, m_follow, &QAction::trigger);
    list();
}

void SessionList::showEvent(QShowEvent * /*event*/)
{
    list();
}

QString SessionList::text(int row, int column) const
{
    if (row >= std::ssize(m_rows))
        return {};
    const SessionWatch::Row &session = m_rows[row];
    switch (column) {
    case Name:
        return session.name;
    case Episode:
        return QString::number(session.episodes);
    case Step:
        return QString::number(session.step);
    case Return:
        return rewardCaption(session.total);
    default:
        break;
    }
    QStringList doings;
    if (session.isWatched)
        doings.append(tr("watching"));
    if (session.isEnding)
        doings.append(tr("recording until its episode ends"));
    else if (session.isRecordedWithAll)
        doings.append(tr("recording"));
    else if (session.recorded)
        doings.append(tr("recording %1 of %2").arg(*session.recorded).arg(RecordingBudget::mostEpisodes));
    else if (!session.outcome.isEmpty())
        doings.append(session.outcome);
    return doings.join(", ");
}

const SessionWatch::Row *SessionList::chosen() const
{
    const auto found =
        std::ranges::find(m_rows, m_table->selectedKeys().value(0).toStdString(), &SessionWatch::Row::id);
    return found != m_rows.end() ? &*found : m_rows.size() == 1 ? &m_rows.front() : nullptr;
}

void SessionList::list()
{
    m_rows = m_watch.rows();
    QStringList ids;
    for (const SessionWatch::Row &row : m_rows)
        ids.append(toQString(row.id));
    m_table->setKeys(ids);
    m_table->setEmptyText(
        m_watch.recordedOfAll()
            ? tr("No session is open. Each new one is recorded, and its episodes are listed under Episodes.")
        : m_watch.hasServer()
            ? tr("Connect a trainer to the URL in the top bar, and its sessions appear here.")
            : tr("Sessions can be watched while the studio itself serves a built-in, a level "
                 "or a Python project."));
    refresh();
    if (isVisible())
        m_nextListing.start();
}

void SessionList::refresh()
{
    const SessionWatch::Row *session = chosen();
    m_follow->setEnabled(session != nullptr);
    // Once Record all has stopped, such a recording has no episodes left to go on with.
    m_record->setEnabled(session && !(session->isRecordedWithAll && !m_watch.recordedOfAll()));
    ui::setCaption(m_recordButton, session && session->isRecording() ? tr("Stop recording") : tr("Record"));
    m_limitNote->setVisible(m_watch.hasAllReachedLimit());
    m_recordAll->setEnabled(m_watch.hasServer());
    const std::optional<qint64> recorded = m_watch.recordedOfAll();
    ui::setCaption(m_recordAllButton,
                   recorded ? tr("Stop all (%1 of %2)").arg(*recorded).arg(RecordingBudget::mostEpisodes)
                            : tr("Record all"));
}

} // namespace es
