#include "quitguard.h"

#include "core/studio/studio.h"
#include "widgets/controls/dialogs.h"
#include "widgets/edit/editorarea.h"

namespace es {

QuitGuard::QuitGuard(QWidget &window, Studio &studio) : QObject(&window), m_window(window), m_studio(studio)
{
}

bool QuitGuard::allowsClosing()
{
    const bool isConfirmed = std::exchange(m_isConfirmed, false);
    if (const QStringList unsaved = m_studio.documents.unsavedTexts().keys(); !unsaved.isEmpty()) {
        askAboutUnsavedFiles(unsaved);
        return false;
    }
    const QStringList running = runningWork();
    QStringList reasons = running;
    for (const QString &owner : m_studio.documents.ownersLeftUnsaved())
        reasons.append(
            tr("In %1, these have changes that are not saved: %2. They are back when you open it again.")
                .arg(EditorArea::listed({owner}),
                     EditorArea::listed(m_studio.documents.draftedFiles(owner))));
    if (reasons.isEmpty() || isConfirmed)
        return true;
    ui::askToChoose(&m_window, tr("Quit EnvStudio"), reasons.join(' '),
                    {{running.isEmpty() ? tr("Quit anyway") : tr("Stop and quit"), [this] { stopAndClose(); },
                      !running.isEmpty()}});
    return false;
}

QStringList QuitGuard::runningWork() const
{
    QStringList sentences;
    if (m_studio.ship.isBusy())
        sentences.append(tr("The project is still being shipped."));
    if (m_studio.eval.isBusy())
        sentences.append(tr("An evaluation is still running. It can be resumed later."));
    if (m_studio.inspect.isBusy())
        sentences.append(tr("Inspect is still running, and cannot be resumed."));
    if (m_studio.check.isBusy())
        sentences.append(tr("A check is still running."));
    return sentences;
}

void QuitGuard::askAboutUnsavedFiles(const QStringList &paths)
{
    const auto discard = [this] {
        m_studio.documents.discardAll();
        m_window.close();
    };
    const auto save = [this] {
        if (m_studio.documents.saveAll())
            m_window.close();
        else
            emit editorWanted();
    };
    ui::askToChoose(&m_window, tr("Quit EnvStudio"),
                    tr("These have changes that are not saved: %1").arg(EditorArea::listed(paths)),
                    {{tr("Discard them"), discard}, {tr("Save and quit"), save}});
}

void QuitGuard::stopAndClose()
{
    if (!m_studio.ship.isBusy())
        return close();
    // The job's container must be removed before the program ends.
    connect(m_studio.ship.job(), &Job::ended, this, &QuitGuard::close, Qt::QueuedConnection);
    m_studio.ship.cancel();
}

void QuitGuard::close()
{
    m_isConfirmed = true;
    m_window.close();
}

} // namespace es
