#include "startguard.h"

#include "core/runner/runsetup.h"
#include "widgets/controls/dialogs.h"
#include "widgets/edit/editorarea.h"

namespace es {

StartGuard::StartGuard(QWidget &window, Documents &documents)
    : QObject(&window), m_window(window), m_documents(documents)
{
    connect(&m_openTarget, &OpenTarget::closing, this, [this] { m_waiting.drop(); });
}

void StartGuard::run(const QString &title, const std::function<void()> &work)
{
    m_waiting.drop();
    const std::function<void()> start = [this, title, work] { askAboutSecrets(title, work); };
    const QStringList unsaved = m_documents.unsavedTexts().keys();
    if (unsaved.isEmpty())
        return start();
    const auto save = [this, title, start] {
        if (!m_documents.saveAll()) {
            emit editorWanted();
            return;
        }
        if (m_openTarget.host().isStarting())
            emit announced(tr("Saved. %1 begins once the project has restarted").arg(title));
        startOnceSettled(start);
    };
    ui::askToChoose(&m_window, title,
                    tr("%1 reads the files on disk, and these have changes that are not saved: %2")
                        .arg(title, EditorArea::listed(unsaved)),
                    {{tr("Use the saved files"), start}, {tr("Save and continue"), save}});
}

void StartGuard::askAboutSecrets(const QString &title, const std::function<void()> &start)
{
    const std::vector<SecretNeed> &undecided = m_openTarget.host().undecidedSecrets();
    if (undecided.empty())
        return start();
    const auto answer = [this, title, start, name = undecided.front().name](bool passes) {
        if (const Result<> answered = m_openTarget.answerSecrets({{name, passes}}); !answered)
            return emit announced(answered.error().summary());
        startOnceSettled([this, title, start] { askAboutSecrets(title, start); });
    };
    if (!undecided.front().isSet)
        return ui::askToChoose(
            &m_window, title,
            tr("%1 A grader that lacks its key may score 0 in silence. To pass it, enter it in Run settings.")
                .arg(needSentences({undecided.front()})),
            {{tr("Withhold the key"), std::bind_front(answer, false)}});
    ui::askToChoose(
        &m_window, title,
        tr("%1 A grader that lacks its key may score 0 in silence. Your answer is remembered, and Run "
           "settings can change it.")
            .arg(needSentences({undecided.front()})),
        {{tr("Withhold the key"), std::bind_front(answer, false)},
         {tr("Pass the key"), std::bind_front(answer, true), true}});
}

// Ship has the image repeat the live episode, which must be the one that the saved files give.
void StartGuard::startOnceSettled(const std::function<void()> &start)
{
    m_waiting.start(m_openTarget.untilSettled(), [this, start](const Result<> &) {
        if (!m_openTarget.problem() || m_openTarget.problem()->code != ErrorCode::Cancelled)
            start();
    });
}

} // namespace es
