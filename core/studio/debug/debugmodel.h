#pragma once

#include "debugrun.h"

#include "core/studio/target/opener.h"

namespace es {

/// Debugging one step of any episode of the open Python project. It has a server of its own, on a private
/// copy, so the live episode and the project's files stay as they are.
class DebugModel : public QObject
{
    Q_OBJECT

public:
    enum class State { Idle, Starting, Running, Paused, Failed };
    enum class Move { Continue, Over, Into, Out };

    struct Variable
    {
        QString name;
        QString value;
        QString type;
        /// For fetchVariables(). 0 if it has no parts.
        int reference = 0;
    };
    using Variables = std::vector<Variable>;

    DebugModel(Opener &opener, Documents &documents);

    Breakpoints &breakpoints() { return m_breakpoints; }
    OpenTarget &openTarget() const { return m_openTarget; }

    bool canDebug(const Episode &episode) const;
    /// The step at the timeline's cursor, or the failed one that the user has chosen.
    std::optional<DebugStep> shownStep() const;
    /// Null chooses the step at the cursor again.
    void chooseFailedStep(const PlayModel::FailedStep *failed);
    /// The step of the live episode that has raised last.
    DebugStep failedStep() const;

    /// Leads to confirmationNeeded() for a project that has replay turned off.
    void debug(const DebugStep &step);
    /// Starts without a question.
    void start(const DebugStep &step);
    void restart() { debug(m_step); }
    bool canGoBack() const { return m_state == State::Paused && m_pause.turn > 0; }
    void backOneStep() { debug(m_step.movedTo(m_pause.turn - 1)); }
    void resume(Move move);
    void pause();
    void stop();

    State state() const { return m_state; }
    /// What is waited for while the state is Starting or Running.
    const QString &activity() const { return m_activity; }
    /// Why the state is Failed.
    const Error &problem() const { return m_problem; }
    const QString &warning() const { return m_warning; }

    /// These need the state Paused. Their callbacks are dropped once the code runs on.
    const DebugRun::Pause &paused() const { return m_pause; }
    /// Null if the pause is outside the user's code.
    const DebugRun::Frame *frame() const;
    int frameIndex() const { return m_frame; }
    void selectFrame(int index);
    /// The frame's locals, and then a row for its globals.
    void fetchFrameVariables(const std::function<void(const Variables &)> &done);
    void fetchVariables(int reference, const std::function<void(const Variables &)> &done);
    /// Runs an expression or a statement in the frame. The result's name is the expression.
    void evaluate(const QString &expression, const Callback<Variable> &done);

signals:
    /// The state, the activity or the warning has changed.
    void changed();
    /// The code has paused, or another frame was selected.
    void frameChanged();
    void printed(const QString &text);
    void confirmationNeeded(const es::DebugStep &step);
    /// The code has run to its end. `outcome` is a sentence on the last step.
    void finished(const QString &outcome);

private:
    Task<QString> debugUntilPaused();
    Task<QString> debugOnce(QString debugpy, bool stopsOnFirstLine);
    Task<> restartTarget(RunOptions::Debugger debugger);
    void followRun();
    void endRun();
    void askWhilePaused(const std::string &request, const Json &arguments, const Callback<Json> &done);
    Variable variableOf(const Json &described, const char *valueKey) const;
    void noteLiveBreakpoint();
    void debugLiveBreakpoint();
    void setState(State state, const QString &activity = {});

    Opener &m_opener;
    OpenTarget &m_openTarget = m_opener.openTarget();
    PlayModel &m_play = m_openTarget.play();
    Breakpoints m_breakpoints;
    std::optional<DebugStep> m_chosenFailure;

    State m_state = State::Idle;
    QString m_activity;
    Error m_problem;
    QString m_warning;
    DebugStep m_step;
    DebugRun::Pause m_pause;
    int m_frame = 0;
    /// Stopped when the code runs on.
    std::stop_source m_whilePaused;

    /// The time since the live episode's last turn. Other clients reach breakpoint() too, and must not start
    /// the debugger.
    QElapsedTimer m_sinceLiveTurn;
    bool m_hasLiveBreakpoint = false;

    /// The debugged server stays between runs, with its libraries loaded.
    Owned<RunningTarget> m_target;
    Owned<DebugRun> m_run;
    StoppingTargets m_stoppingTargets{this};
    TaskSlot m_debugging{this};
};

} // namespace es
