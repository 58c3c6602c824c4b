#include "debugrun.h"

#include "core/base/waiting.h"
#include "core/client/httpclient.h"
#include "core/edit/projectfiles.h"
#include "core/runner/privatecopy.h"

#include <QFileInfo>

namespace es {
namespace {

QString turnName(int turn)
{
    return turn == 0 ? QString("The reset") : compose("Step %1", turn);
}

} // namespace

DebugRun::DebugRun(RunningTarget &target, const Breakpoints &breakpoints, Plan plan, QObject *parent)
    : QObject(parent), m_target(target), m_breakpoints(breakpoints), m_plan(std::move(plan))
{
    connect(&m_client, &DebugClient::notified, this, &DebugRun::hear);
}

Task<QString> DebugRun::play()
{
    const DebugStep &step = m_plan.step;
    const Owned<EnvClient> session = m_target.createClient(nullptr);
    ES_TRY(m_target.openSession(session.get()));
    const std::shared_ptr<Recorder> recorder = Recorder::create(*session, m_target.secrets());
    if (step.turn > 0)
        ES_TRY(replayEarlierSteps(recorder));

    emit progressed("Attaching the debugger");
    ES_TRY_VALUE(const Json handlers, attach());
    const Request chosen = requestAt(step.turn);
    if (m_plan.stopsOnFirstLine) {
        const QString name = chosen.name();
        const QString tool = textOf(member(chosen.data, "tool_name"));
        // If the tool is a function of the project's, step_async() only passes the call on.
        const auto findTool = [folder = m_target.spec().target.location, tool]() -> Result<bool> {
            return !tool.isEmpty() && !findInFiles(folder, {"def " + tool + '(', true, false}, {}, 1).empty();
        };
        ES_TRY_VALUE(const bool definesTool, inBackground(findTool));
        m_entries = {name, definesTool ? QString() : name + "_async", "_step_impl",
                     textOf(member(handlers, chosen.name())), tool};
        m_entries.removeAll(QString());
        m_entries.removeDuplicates();
    }
    for (const QString &path : m_breakpoints.files())
        m_client.request("setBreakpoints", breakpointsIn(path));
    connect(&m_breakpoints, &Breakpoints::changed, this,
            [this](const QString &path) { m_client.request("setBreakpoints", breakpointsIn(path)); });
    // A condition that raises would otherwise never stop, nor say why.
    m_client.request("setDebuggerProperty", {{"skipSuspendOnBreakpointException", Json::array()},
                                             {"skipPrintBreakpointException", Json::array()}});
    m_client.request("setExceptionBreakpoints", {{"filters", jsonList({"userUnhandled"})}});
    ES_TRY(m_client.ask("setFunctionBreakpoints", firstLineBreakpoints()));

    session->setReplyTime({});
    // Reading the state would make stepping past the end of a step lead into the property `state`.
    recorder->skipStates();
    const int lastTurn = !m_plan.playsOn ? step.turn
                         : step.failed   ? step.turn + step.turnsToFailure
                                         : step.episode->stepCount();
    for (m_turn = step.turn;; ++m_turn) {
        emit progressed(turnName(m_turn) + " is running");
        ES_AWAIT(const Result<Turn> turn, recorder->take(requestAt(m_turn)));
        if (!turn && turn.error().code != ErrorCode::Refused)
            co_return Failure(turn.error());
        if (!turn)
            co_return compose("%1 failed: %2", turnName(m_turn), turn.error().message);
        if ((!m_hasPaused && !step.mayStopLater) || m_turn >= lastTurn || turn->done())
            co_return turn->reward()
                ? compose("%1 gave the reward %2.", turnName(m_turn), rewardText(*turn->reward()))
                : turnName(m_turn) + " has ended.";
        if (!std::exchange(m_entries, {}).isEmpty())
            ES_TRY(m_client.ask("setFunctionBreakpoints", firstLineBreakpoints()));
    }
}

Task<> DebugRun::replayEarlierSteps(std::shared_ptr<Recorder> recorder)
{
    const int goal = m_plan.step.turn - 1;
    emit progressed(compose("Replaying to step %1", m_plan.step.turn));
    qint64 reached = -1;
    const auto warn = [this](const Divergence &first) {
        emit warned(compose("The replay differs from the episode at %1. What you see may differ too.",
                            first.summary()));
    };
    const auto note = [&reached](const Turn &turn) {
        reached = turn.step;
        return true;
    };
    const ReplayPlan plan{m_plan.step.episode, goal, m_plan.ignored, false, warn};
    ES_AWAIT(const Result<> replayed, replayEpisode(recorder, plan, note));
    if (reached == goal || replayed || replayed.error().code != ErrorCode::Mismatch)
        co_return reached == goal ? Result<>() : replayed;
    co_return fail(ErrorCode::Mismatch, compose("The replay does not reach step %1.", m_plan.step.turn),
                   replayed.error().message);
}

Task<Json> DebugRun::attach()
{
    HttpClient http(m_target.connection(), nullptr);
    Pending<HttpAnswer> attached;
    http.send({"POST", m_target.url().resolved(QUrl("/envstudio/debugger"))}, m_target.connection().replyTime,
              attached.callback());
    TaskSlot configuring;
    configuring.start(m_client.attach());
    const Result<HttpAnswer> answer = co_await attached;
    co_return answer.and_then(&HttpAnswer::json);
}

Request DebugRun::requestAt(int turn) const
{
    const DebugStep &step = m_plan.step;
    return step.failed && turn == step.turn + step.turnsToFailure
               ? *step.failed
               : step.episode->turnWithoutState(turn).request();
}

QString DebugRun::debuggedPath(const QString &path) const
{
    const TargetSpec &spec = m_target.spec();
    const QString real = QFileInfo(path).canonicalFilePath();
    const QString folder = QFileInfo(spec.target.location).canonicalFilePath();
    return real.startsWith(folder + '/') ? spec.options.copy->folderToRunIn() + real.mid(folder.size())
                                         : path;
}

Json DebugRun::breakpointsIn(const QString &path) const
{
    Json listed = Json::array();
    const Breakpoints::Lines lines = m_breakpoints.of(path);
    for (auto each = lines.begin(); each != lines.end(); ++each) {
        listed.push_back(Json{{"line", each.key()}});
        if (!each->isEmpty())
            listed.back()["condition"] = each->toStdString();
    }
    return {{"source", {{"path", debuggedPath(path).toStdString()}}}, {"breakpoints", listed}};
}

Json DebugRun::firstLineBreakpoints() const
{
    const auto named = [](const QString &name) { return Json{{"name", name.toStdString()}}; };
    return {{"breakpoints", mapped<Json::array_t>(m_entries, named)}};
}

void DebugRun::hear(const std::string &event, const Json &body)
{
    if (event == "stopped") {
        m_hasPaused = true;
        m_stopping.start(noteStop(body));
    } else if (event == "continued") {
        emit resumed();
    } else if (event == "output") {
        const QString text = m_target.secrets()->scrubbed(textOf(member(body, "output")));
        // debugpy says so if a breakpoint's condition raises.
        if (member(body, "category") == "important")
            emit warned(QString(text).remove("pydevd: ").simplified());
        else
            emit printed(text);
    }
}

Task<> DebugRun::noteStop(Json event)
{
    Pause pause{m_turn, m_target.secrets()->conceal(requestAt(m_turn).data), member(event, "threadId")};
    const Json ofThread{{"threadId", pause.threadId}};
    ES_TRY_VALUE(const Json trace, m_client.ask("stackTrace", ofThread));
    for (const Json &frame : itemsOf(member(trace, "stackFrames"))) {
        pause.stack.push_back(
            {frame.value("id", 0), textOf(member(frame, "name")).remove(" (Current frame)"),
             m_target.spec().options.copy->withRealPaths(textOf(member(member(frame, "source"), "path"))),
             frame.value("line", 0)});
    }
    const Json &reason = member(event, "reason");
    if (reason == "function breakpoint") {
        // A tool runs on another thread, where stepping does not lead, so its first line gets a stop too.
        const QString tool = textOf(member(pause.input, "tool_name"));
        const bool isToolAhead =
            !tool.isEmpty() && !pause.stack.empty() && pause.stack.front().function != tool;
        m_entries = isToolAhead ? QStringList(tool) : QStringList();
        m_client.request("setFunctionBreakpoints", firstLineBreakpoints());
        // The stop is on `def`, before the first line.
        m_client.request("next", ofThread);
        co_return {};
    }
    if (reason == "exception")
        pause.exception =
            m_target.secrets()->scrubbed(compose("%1: %2", textOf(member(event, "text")).section(' ', 0, 0),
                                                 textOf(member(event, "description"))));
    emit paused(pause);
    co_return {};
}

} // namespace es
