#pragma once

#include <QWidget>

#include <functional>

namespace es {

class EditorArea;
class Workspace;

/// Asks about unsaved files before work that reads the project from the disk.
class SaveGuard : public QObject
{
    Q_OBJECT

public:
    SaveGuard(QWidget &window, Workspace &workspace, EditorArea &editors);

    /// Calls `start` at once if nothing is unsaved. After a save, it waits for the restart and the replay.
    void run(const QString &title, const std::function<void()> &start);

signals:
    /// A file could not be saved.
    void editorWanted();
    void announced(const QString &message);

private:
    void startIfSettled();

    QWidget &m_window;
    Workspace &m_workspace;
    EditorArea &m_editors;
    std::function<void()> m_due;
};

} // namespace es
