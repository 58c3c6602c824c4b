#pragma once

#include <QWidget>

#include <functional>

namespace es {

class CheckSession;
class EditorArea;
class EvalMode;
class ShipSession;

/// Asks before the window closes over unsaved files or running work.
class QuitGuard : public QObject
{
    Q_OBJECT

public:
    QuitGuard(QWidget &window, EditorArea &editors, ShipSession &shipping, const EvalMode &evaluating,
              const CheckSession &checking);

    /// If it does not, it has asked a question, and closes the window itself after a yes.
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
    EditorArea &m_editors;
    ShipSession &m_shipping;
    const EvalMode &m_evaluating;
    const CheckSession &m_checking;
    bool m_isConfirmed = false;
};

} // namespace es
