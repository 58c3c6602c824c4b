#pragma once

#include "core/studio/studio.h"
#include "widgets/controls/commands.h"

namespace es {

/// Starting and steering the debugger, from any mode.
class DebugCommands : public QObject
{
    Q_OBJECT

public:
    DebugCommands(Studio &studio, Commands &commands, QWidget *window);

    /// Asks what has to be settled first.
    void debug(const DebugStep &step);

    QAction *debugShownStep() const { return m_debugShown; }
    QAction *debugException() const { return m_debugException; }
    QAction *move(DebugModel::Move move) const { return m_moves.at(static_cast<std::size_t>(move)); }
    QAction *pause() const { return m_pause; }
    QAction *back() const { return m_back; }
    QAction *restart() const { return m_restart; }
    QAction *stop() const { return m_stop; }

signals:
    /// The window calls `start` once it has asked about unsaved files.
    void startWanted(const std::function<void()> &start);

private:
    void confirm(const DebugStep &step);
    void refresh();

    Studio &m_studio;
    DebugModel &m_debug = m_studio.debug;
    QWidget *const m_window;
    QAction *m_debugShown;
    QAction *m_debugException;
    std::array<QAction *, 4> m_moves{};
    QAction *m_pause;
    QAction *m_back;
    QAction *m_restart;
    QAction *m_stop;
};

} // namespace es
