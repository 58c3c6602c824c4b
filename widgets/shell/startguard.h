#pragma once

#include <QWidget>

#include <functional>

namespace es {

class EditorArea;
class Workspace;

/// Asks what must be settled before work that scores the project: unsaved files, and keys that it may need.
class StartGuard : public QObject
{
    Q_OBJECT

public:
    StartGuard(QWidget &window, Workspace &workspace, EditorArea &editors);

    /// Calls `work` at once if there is nothing to ask. After an answer, it waits for the restart and the
    /// replay.
    void run(const QString &title, const std::function<void()> &work);

signals:
    /// A file could not be saved.
    void editorWanted();
    void announced(const QString &message);

private:
    void askAboutSecrets(const QString &title, const std::function<void()> &start);
    void startIfSettled();

    QWidget &m_window;
    Workspace &m_workspace;
    EditorArea &m_editors;
    std::function<void()> m_due;
};

} // namespace es
