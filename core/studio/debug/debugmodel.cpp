#include "debugmodel.h"

#include "core/devtools/pythontool.h"
#include "core/runner/privatecopy.h"

namespace es {

DebugModel::DebugModel(Opener &opener, Documents &documents) : m_opener(opener), m_breakpoints(documents)
{
    const auto forgetChoice = [this] { m_chosenFailure.reset(); };
    connect(&m_play.timeline(), &Timeline::cursorMoved, this, forgetChoice);
    connect(&m_play.timeline(), &Timeline::episodeReplaced, this, forgetChoice);
    const auto release = [this] {
        stop();
        m_stoppingTargets.add(std::move(m_target));
    };
    connect(&m_openTarget, &OpenTarget::closing, this, release);
    connect(&m_openTarget, &OpenTarget::statusChanged, this, [release](OpenTarget::Status status) {
        if (status == OpenTarget::Status::Untrusted)
            release();
    });
    // What is paused is no longer the code in the editor.
    connect(&m_openTarget, &OpenTarget::saved, this, [this] {
        if (m_state == State::Idle || !m_openTarget.replaysAfterSave())
            return stop();
        start(m_state == State::Paused ? m_step.movedTo(m_pause.turn) : m_step);
    });
    connect(&m_play, &PlayModel::turnTaken, this, [this] { m_sinceLiveTurn.start(); });
    connect(&m_openTarget.host(), &ProjectHost::breakpointPassed, this, &DebugModel::noteLiveBreakpoint);
    connect(&m_play, &PlayModel::statusChanged, this, &DebugModel::debugLiveBreakpoint, Qt::QueuedConnection);
}

bool DebugModel::canDebug(const Episode &episode) const
{
    const std::optional<Project> &project = m_openTarget.project();
    return project && project->kind == Project::Kind::Python
           && m_openTarget.status() != OpenTarget::Status::Untrusted
           && (episode.isEmpty() || m_opener.targetFor(episode) == m_openTarget.targetText());
}

std::optional<DebugStep> DebugModel::shownStep() const
{
    const Timeline &timeline = m_play.timeline();
    if (timeline.cursor() < 0 || !canDebug(*timeline.episode()))
        return std::nullopt;
    return m_chosenFailure.value_or(DebugStep{timeline.episode(), timeline.cursor()});
}

void DebugModel::chooseFailedStep(const PlayModel::FailedStep *failed)
{
    m_chosenFailure.reset();
    if (failed)
        m_chosenFailure = {m_play.episode(), failed->afterTurn + 1,
                           Request{Request::Kind::Step, failed->action, m_play.query()}, true};
}

DebugStep DebugModel::failedStep() const
{
    const SharedEpisode &live = m_play.episode();
    const std::optional<PlayModel::DivergedReplay> &replay = m_play.divergedReplay();
    if (m_play.problemOf(Request::Kind::Reset))
        return {live, 0, m_play.refusedRequest(), true};
    if (m_play.problemOf(Request::Kind::Step))
        return {live, live->turnCount(), m_play.refusedRequest(), true};
    // The replay after a save has ended before the original does.
    if (replay && m_play.lastTurn().step < replay->original->stepCount() && !m_play.lastTurn().done())
        return {replay->original, static_cast<int>(m_play.lastTurn().step) + 1, {}, true};
    return {live, live->stepCount(), {}, true};
}

void DebugModel::debug(const DebugStep &step)
{
    if (m_openTarget.replaysAfterSave())
        start(step);
    else
        emit confirmationNeeded(step);
}

void DebugModel::start(const DebugStep &step)
{
    m_step = step;
    m_debugging.drop();
    endRun();
    m_warning.clear();
    setState(State::Starting, "Starting");
    m_debugging.start(debugUntilPaused(), [this](const Result<QString> &outcome) {
        endRun();
        if (!outcome)
            m_problem = outcome.error();
        setState(outcome ? State::Idle : State::Failed);
        if (outcome)
            emit finished(*outcome);
    });
}

Task<QString> DebugModel::debugUntilPaused()
{
    ES_TRY(m_openTarget.untilStarted());
    ES_TRY_VALUE(const QString debugpy,
                 environmentWith(debugpyTool, std::bind_front(&DebugModel::setState, this, State::Starting)));
    const bool hasOwnStop = m_step.stopsItself || !m_breakpoints.files().isEmpty();
    ES_TRY_VALUE(QString outcome, debugOnce(debugpy, !hasOwnStop));
    // A project that has replay turned off was asked about only one replay.
    if (hasOwnStop && !m_run->hasPaused() && m_openTarget.replaysAfterSave()) {
        if (m_warning.isEmpty() && !m_breakpoints.files().isEmpty())
            m_warning = "The step reaches none of your breakpoints, so it has stopped on its first line.";
        ES_TRY_VALUE(outcome, debugOnce(debugpy, true));
    }
    if (!m_run->hasPaused())
        co_return fail(ErrorCode::NotFound, "The debugger found nowhere to stop. " + outcome,
                       "It stops only in the project's own code. Set a breakpoint there, and restart.");
    co_return outcome;
}

Task<QString> DebugModel::debugOnce(QString debugpy, bool stopsOnFirstLine)
{
    endRun();
    if (!canDebug(*m_step.episode))
        co_return fail(ErrorCode::Unavailable, "Only a trusted Python project can be debugged.",
                       "If its manifest has an error, fix that first.");
    if (!m_target) {
        m_target.reset(new RunningTarget(m_openTarget.spec(), this, m_openTarget.secrets()));
        connect(m_target.get(), &RunningTarget::logged, &m_openTarget.log(), &RunLog::append);
    }
    Preferences preferences(m_openTarget.user().settings);
    preferences.setEnvironment(m_step.episode->header());
    IgnoreRules ignored = preferences.ignored();
    ignored.paths += m_openTarget.project()->ignoredAfterEdit();
    const DebugRun::Plan plan{m_step, ignored, stopsOnFirstLine, m_openTarget.replaysAfterSave()};
    m_run.reset(new DebugRun(*m_target, m_breakpoints, plan, this));
    followRun();
    ES_TRY_VALUE(const quint16 port, m_run->client().listen());
    const RunOptions::Debugger debugger{debugpy, port};
    ES_TRY(restartTarget(debugger));
    ES_RETURN(m_run->play());
}

Task<> DebugModel::restartTarget(RunOptions::Debugger debugger)
{
    setState(State::Starting, "Starting a private copy");
    TargetSpec spec = m_openTarget.spec();
    ES_TRY(setUpRun(spec.target, RunPurpose::PlayingByHand, spec.options, *m_openTarget.secrets()));
    const std::shared_ptr<PrivateCopy> &earlier = m_target->spec().options.copy;
    spec.options.copy = earlier ? earlier : std::make_shared<PrivateCopy>(spec.target.location);
    spec.options.copy->outdate();
    spec.options.expectsRestarts = true;
    spec.options.keepsAllOutput = false;
    spec.options.debugger = debugger;
    m_target->configure(spec.options, spec.connection);
    ES_RETURN(m_target->startAndWait());
}

void DebugModel::followRun()
{
    const DebugRun *run = m_run.get();
    connect(run, &DebugRun::progressed, this, [this](const QString &activity) {
        setState(m_run->isAttached() ? State::Running : State::Starting, activity);
    });
    connect(run, &DebugRun::resumed, this, [this] {
        if (m_state == State::Paused)
            setState(State::Running, "Running");
    });
    connect(run, &DebugRun::paused, this, [this](const DebugRun::Pause &pause) {
        m_target->flushOutput();
        m_pause = pause;
        m_frame = 0;
        setState(State::Paused);
        emit frameChanged();
    });
    connect(run, &DebugRun::warned, this, [this](const QString &sentence) {
        m_warning = sentence;
        emit changed();
    });
    connect(run, &DebugRun::printed, this, &DebugModel::printed);
}

void DebugModel::endRun()
{
    // Hanging up ends the worker, which must make way for the next one before the run is deleted.
    if (const Owned<DebugRun> run = std::move(m_run))
        run->client().hangUp();
}

void DebugModel::resume(Move move)
{
    constexpr std::array requests{"continue", "next", "stepIn", "stepOut"};
    if (m_state != State::Paused)
        return;
    setState(State::Running, "Running");
    m_run->client().request(requests.at(static_cast<std::size_t>(move)), {{"threadId", m_pause.threadId}});
}

void DebugModel::pause()
{
    if (m_state == State::Running)
        m_run->client().request("pause", {{"threadId", "*"}});
}

void DebugModel::stop()
{
    m_debugging.drop();
    endRun();
    setState(State::Idle);
}

const DebugRun::Frame *DebugModel::frame() const
{
    return m_state == State::Paused && m_frame < std::ssize(m_pause.stack) ? &m_pause.stack[m_frame]
                                                                           : nullptr;
}

void DebugModel::selectFrame(int index)
{
    if (m_state == State::Paused && index >= 0 && std::exchange(m_frame, index) != index)
        emit frameChanged();
}

void DebugModel::fetchFrameVariables(const std::function<void(const Variables &)> &done)
{
    if (!frame())
        return done({});
    askWhilePaused("scopes", {{"frameId", frame()->id}}, [this, done](const Result<Json> &answer) {
        const Json found = answer.value_or(Json());
        const auto scopes = mapped<Variables>(itemsOf(member(found, "scopes")), [this](const Json &scope) {
            return variableOf(scope, "value");
        });
        if (scopes.empty())
            return done({});
        fetchVariables(scopes.front().reference, [done, scopes](Variables variables) {
            variables.insert(variables.end(), scopes.begin() + 1, scopes.end());
            done(variables);
        });
    });
}

void DebugModel::fetchVariables(int reference, const std::function<void(const Variables &)> &done)
{
    askWhilePaused(
        "variables", {{"variablesReference", reference}}, [this, done](const Result<Json> &answer) {
            const Json found = answer.value_or(Json());
            done(mapped<Variables>(itemsOf(member(found, "variables")),
                                   [this](const Json &variable) { return variableOf(variable, "value"); }));
        });
}

void DebugModel::evaluate(const QString &expression, const Callback<Variable> &done)
{
    if (!frame())
        return;
    const Json arguments{
        {"expression", expression.toStdString()}, {"frameId", frame()->id}, {"context", "repl"}};
    askWhilePaused("evaluate", arguments, [this, expression, done](const Result<Json> &answer) {
        // The rest of the traceback is of the expression itself.
        if (!answer)
            return done(fail(ErrorCode::Refused, m_target->secrets()->scrubbed(
                                                     answer.error().message.trimmed().section('\n', -1))));
        Variable result = variableOf(*answer, "result");
        result.name = expression;
        done(result);
    });
}

void DebugModel::askWhilePaused(const std::string &request, const Json &arguments, const Callback<Json> &done)
{
    if (m_state != State::Paused)
        return;
    m_run->client().request(
        request, arguments, [done, paused = m_whilePaused.get_token()](const Result<Json> &answer) {
            if (!paused.stop_requested() && (answer || answer.error().code == ErrorCode::Refused))
                done(answer);
        });
}

DebugModel::Variable DebugModel::variableOf(const Json &described, const char *valueKey) const
{
    const auto text = [&](const char *key) {
        return m_target->secrets()->scrubbed(textOf(member(described, key)));
    };
    return {text("name"), text(valueKey), text("type"), described.value("variablesReference", 0)};
}

void DebugModel::noteLiveBreakpoint()
{
    // The report of a breakpoint() and the step's reply come over different channels, in either order.
    constexpr qint64 longestLag = 1000;
    m_hasLiveBreakpoint =
        m_play.isBusy() || (m_sinceLiveTurn.isValid() && !m_sinceLiveTurn.hasExpired(longestLag));
    debugLiveBreakpoint();
}

void DebugModel::debugLiveBreakpoint()
{
    if (m_play.isBusy() || !std::exchange(m_hasLiveBreakpoint, false) || m_state != State::Idle)
        return;
    DebugStep step = failedStep();
    // After a save the call may be in any step, and the first of them is the one to see.
    if (m_play.replayedSteps())
        step = {step.episode, 0, {}, true, true};
    debug(step);
}

void DebugModel::setState(State state, const QString &activity)
{
    if (m_state == State::Paused)
        std::exchange(m_whilePaused, {}).request_stop();
    m_state = state;
    m_activity = activity;
    emit changed();
}

} // namespace es
