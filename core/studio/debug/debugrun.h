#pragma once

#include "breakpoints.h"

#include "core/devtools/debugclient.h"

namespace es {

/// A step to stop in.
struct DebugStep
{
    /// Another turn of the same episode, which still ends in the failed one.
    DebugStep movedTo(int other) const
    {
        return {episode, other, failed, other == turn && stopsItself, false, turnsToFailure + turn - other};
    }

    /// The episode whose earlier steps are replayed first.
    SharedEpisode episode;
    /// 0 is the reset.
    int turn = 0;
    /// What was sent, if the turn failed and so is not in the episode.
    std::optional<Request> failed = {};
    /// An exception or breakpoint() is expected to stop the step, so its first line gets no breakpoint.
    bool stopsItself = false;
    /// The exception or breakpoint() may also come in a later step.
    bool mayStopLater = false;
    /// The number of turns from `turn` to the one that has failed.
    int turnsToFailure = 0;
};

/// One pass under the debugger, on a worker that has just started. It replays the earlier steps, attaches,
/// and plays on from the chosen one.
class DebugRun : public QObject
{
    Q_OBJECT

public:
    struct Frame
    {
        int id = 0;
        QString function;
        QString path;
        int line = 0;
    };
    struct Pause
    {
        int turn = 0;
        /// The turn's action, or the reset's arguments.
        Json input = {};
        Json threadId = {};
        /// The innermost first, and only those in the user's code.
        std::vector<Frame> stack = {};
        /// Empty unless an exception is the reason.
        QString exception = {};
    };
    struct Plan
    {
        DebugStep step;
        IgnoreRules ignored;
        bool stopsOnFirstLine = false;
        /// The episode's later steps follow the chosen one.
        bool playsOn = true;
    };

    DebugRun(RunningTarget &target, const Breakpoints &breakpoints, Plan plan, QObject *parent);

    DebugClient &client() { return m_client; }
    /// Needs the target to be ready. Gives a sentence on how the last step ended.
    Task<QString> play();
    bool isAttached() const { return m_turn >= 0; }
    bool hasPaused() const { return m_hasPaused; }

signals:
    void progressed(const QString &activity);
    void paused(const es::DebugRun::Pause &pause);
    void resumed();
    /// `sentence` says why the debugger's view may mislead.
    void warned(const QString &sentence);
    /// `text` is the output of an evaluated expression.
    void printed(const QString &text);

private:
    Task<> replayEarlierSteps(std::shared_ptr<Recorder> recorder);
    /// Gives the names of the functions behind the app's routes.
    Task<Json> attach();
    Request requestAt(int turn) const;
    /// The path by which the debugged process knows one of the user's files.
    QString debuggedPath(const QString &path) const;
    Json breakpointsIn(const QString &path) const;
    Json firstLineBreakpoints() const;
    void hear(const std::string &event, const Json &body);
    Task<> noteStop(Json event);

    RunningTarget &m_target;
    const Breakpoints &m_breakpoints;
    const Plan m_plan;
    DebugClient m_client{this};
    /// The functions at whose first line the chosen step is yet to stop.
    QStringList m_entries;
    /// The turn that runs under the debugger.
    int m_turn = -1;
    bool m_hasPaused = false;
    TaskSlot m_stopping{this};
};

} // namespace es
