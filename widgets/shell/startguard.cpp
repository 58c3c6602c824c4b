#include "startguard.h"

#include "core/runner/runsetup.h"
#include "widgets/controls/dialogs.h"
#include "widgets/edit/editorarea.h"

namespace es {

StartGuard::StartGuard(QWidget &window, Workspace &workspace, EditorArea &editors)
    : QObject(&window), m_window(window), m_workspace(workspace), m_editors(editors)
{
    // Queued, so that nothing starts halfway through a restart.
    connect(&workspace, &Workspace::changed, this, &StartGuard::startIfSettled, Qt::QueuedConnection);
    connect(&workspace.play(), &PlaySession::statusChanged, this, &StartGuard::startIfSettled,
            Qt::QueuedConnection);
    connect(&workspace, &Workspace::closing, this, [this] { m_due = nullptr; });
}

void StartGuard::run(const QString &title, const std::function<void()> &work)
{
    m_due = nullptr;
    const std::function<void()> start = [this, title, work] { askAboutSecrets(title, work); };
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

void StartGuard::askAboutSecrets(const QString &title, const std::function<void()> &start)
{
    const std::vector<SecretNeed> &undecided = m_workspace.host().undecidedSecrets();
    if (undecided.empty())
        return start();
    const auto answer = [this, title, start, name = undecided.front().name](bool passes) {
        if (const Result<> answered = m_workspace.answerSecrets({{name, passes}}); !answered)
            return emit announced(answered.error().summary());
        m_due = [this, title, start] { askAboutSecrets(title, start); };
        startIfSettled();
    };
    if (!undecided.front().isSet)
        return ui::askToChoose(
            &m_window, title,
            tr("%1 A grader that lacks its key may score 0 in silence. To pass it, enter it in Run settings.")
                .arg(needSentences({undecided.front()})),
            {{tr("Withhold it"), std::bind_front(answer, false)}});
    ui::askToChoose(
        &m_window, title,
        tr("%1 A grader that lacks its key may score 0 in silence. Your answer is remembered, and Run "
           "settings can change it.")
            .arg(needSentences({undecided.front()})),
        {{tr("Withhold it"), std::bind_front(answer, false)},
         {tr("Pass it"), std::bind_front(answer, true), true}});
}

void StartGuard::startIfSettled()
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
