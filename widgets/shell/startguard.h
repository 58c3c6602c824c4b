#pragma once

#include "core/studio/edit/documents.h"
#include "core/studio/target/opentarget.h"

#include <QWidget>

#include <functional>

namespace es {

/// Asks what must be settled before work that scores the project: unsaved files, and keys that it may need.
class StartGuard : public QObject
{
    Q_OBJECT

public:
    StartGuard(QWidget &window, Documents &documents);

    /// Calls `work` at once if there is nothing to ask. After an answer, it waits for the restart and the
    /// replay.
    void run(const QString &title, const std::function<void()> &work);

signals:
    /// A file could not be saved.
    void editorWanted();
    void announced(const QString &message);

private:
    void askAboutSecrets(const QString &title, const std::function<void()> &start);
    void startOnceSettled(const std::function<void()> &start);

    QWidget &m_window;
    Documents &m_documents;
    OpenTarget &m_openTarget = m_documents.openTarget();
    TaskSlot m_waiting{this};
};

} // namespace es
