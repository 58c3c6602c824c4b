#pragma once

#include <QWidget>

#include <functional>

namespace es {

struct Studio;

/// Asks before the window closes over unsaved files or running work.
class QuitGuard : public QObject
{
    Q_OBJECT

public:
    QuitGuard(QWidget &window, Studio &studio);

    /// If this returns false, the guard has asked the user, and closes the window itself if they agree.
    bool allowsClosing();

signals:
    /// A file could not be saved.
    void editorWanted();

private:
    QStringList runningWork() const;
    void askAboutUnsavedFiles(const QStringList &paths);
    void stopAndClose();
    void close();

    QWidget &m_window;
    Studio &m_studio;
    bool m_isConfirmed = false;
};

} // namespace es
