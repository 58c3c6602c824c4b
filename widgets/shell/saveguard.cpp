#include "saveguard.h"

#include "widgets/controls/dialogs.h"
#include "widgets/edit/editorarea.h"

namespace es {

SaveGuard::SaveGuard(QWidget &window, Workspace &workspace, EditorArea &editors)
    : QObject(&window), m_window(window), m_workspace(workspace), m_editors(editors)
{
    // Queued, so that nothing starts halfway through a restart.
    connect(&workspace, &Workspace::changed, this, &SaveGuard::startIfSettled, Qt::QueuedConnection);
    connect(&workspace.play(), &PlaySession::statusChanged, this, &SaveGuard::startIfSettled,
            Qt::QueuedConnection);
    connect(&workspace, &Workspace::closing, this, [this] { m_due = nullptr; });
}

void SaveGuard::run(const QString &title, const std::function<void()> &start)
{
    m_due = nullptr;
    const QStringList unsaved = m_editors.unsavedTexts().keys();
    if (unsaved.isEmpty())
        return start();
    const auto save = [this, title, start] {
        if (!m_editors.saveAll()) {
            emit editorWanted();
            return;
        }
        m_due = start;
        if (m_workspace.host().isStarting())
            emit announced(tr("Saved. %1 begins once the project has restarted").arg(title));
        startIfSettled();
    };
    ui::askToChoose(&m_window, title,
                    tr("%1 reads the files on disk, and these have changes that are not saved: %2")
                        .arg(title, EditorArea::listed(unsaved)),
                    {{tr("Use the saved files"), start}, {tr("Save and go on"), save}});
}

void SaveGuard::startIfSettled()
{
    if (m_workspace.problem() && m_workspace.problem()->code == ErrorCode::Cancelled)
        m_due = nullptr;
    // Ship has the image repeat the live episode, which must be the one that the saved files give.
    const Workspace::Status status = m_workspace.status();
    const bool isRestarting = m_workspace.host().isStarting() || status == Workspace::Status::Starting
                              || (status == Workspace::Status::Running && m_workspace.play().isBusy());
    if (m_due && !isRestarting)
        std::exchange(m_due, nullptr)();
}

} // namespace es
