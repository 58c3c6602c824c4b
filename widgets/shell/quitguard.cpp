#include "quitguard.h"

#include "core/studio/checksession.h"
#include "core/studio/shipsession.h"
#include "widgets/controls/dialogs.h"
#include "widgets/edit/editorarea.h"
#include "widgets/eval/evalmode.h"

namespace es {

QuitGuard::QuitGuard(QWidget &window, EditorArea &editors, ShipSession &shipping, const EvalMode &evaluating,
                     const CheckSession &checking)
    : QObject(&window),
      m_window(window),
      m_editors(editors),
      m_shipping(shipping),
      m_evaluating(evaluating),
      m_checking(checking)
{
}

bool QuitGuard::allowsClosing()
{
    const bool isConfirmed = std::exchange(m_isConfirmed, false);
    if (const QStringList unsaved = m_editors.unsavedTexts().keys(); !unsaved.isEmpty()) {
        askAboutUnsavedFiles(unsaved);
        return false;
    }
    const QStringList running = runningWork();
    QStringList reasons = running;
    for (const QString &owner : m_editors.ownersLeftUnsaved())
        reasons.append(
            tr("In %1, these have changes that are not saved: %2. They are back when you open it again.")
                .arg(EditorArea::listed({owner}), EditorArea::listed(m_editors.draftedFiles(owner))));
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
    if (m_shipping.isBusy())
        sentences.append(tr("The project is still being shipped."));
    if (m_evaluating.isBusy())
        sentences.append(m_evaluating.isResumable()
                             ? tr("An evaluation is still running. It can be resumed later.")
                             : tr("Inspect is still running, and cannot be resumed."));
    if (m_checking.isBusy())
        sentences.append(tr("A check is still running."));
    return sentences;
}

void QuitGuard::askAboutUnsavedFiles(const QStringList &paths)
{
    const auto discard = [this] {
        m_editors.discardAll();
        m_window.close();
    };
    const auto save = [this] {
        if (m_editors.saveAll())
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
    if (!m_shipping.isBusy())
        return close();
    // Its container must go first.
    connect(m_shipping.job(), &Job::ended, this, &QuitGuard::close, Qt::QueuedConnection);
    m_shipping.cancel();
}

void QuitGuard::close()
{
    m_isConfirmed = true;
    m_window.close();
}

} // namespace es
