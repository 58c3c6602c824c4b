#include "agentserver.h"

#include "agentresults.h"

#include "core/base/installation.h"

namespace es {

void AgentServer::receive(const QByteArray &line)
{
    const auto request = mcp::readRequest(parseJson(line.toStdString()));
    if (!request) {
        emit sent(request.error());
    } else if (request->method == "notifications/cancelled") {
        cancel(member(request->params, "requestId"));
    } else if (request->isOfHandshake()) {
        if (!request->isNotification())
            emit sent(mcp::answerHandshake(*request, {"envstudio", ENVSTUDIO_VERSION}));
    } else if (request->method == "tools/list") {
        emit sent(
            mcp::success(request->id, {{"tools", mapped<Json::array_t>(m_tools, &AgentTool::describe)}}));
    } else if (request->method != "tools/call") {
        emit sent(
            mcp::errorResponse(request->id, mcp::MethodNotFound, "Method not found: " + request->method));
    } else {
        m_calls.push_back(*request);
        callNext();
    }
}

void AgentServer::cancel(const Json &id)
{
    if (!m_calls.empty() && m_calls.front().id == id)
        m_calling.drop();
    std::erase_if(m_calls, [&](const mcp::Request &waiting) { return waiting.id == id; });
    callNext();
}

void AgentServer::callNext()
{
    if (!m_calls.empty() && !m_calling.isRunning())
        m_calling.start(call(m_calls.front().params), std::bind_front(&AgentServer::finishCall, this));
}

void AgentServer::finishCall(const Result<Json> &result)
{
    const Json id = m_calls.front().id;
    m_calls.pop_front();
    Json told = result ? *result : Json{{"error", problemAsJson({result.error()})}};
    if (const Json problems = m_play.takeProblems(); !problems.empty())
        told["problems"] = problems;
    const Json text{{"type", "text"}, {"text", dumpJson(compacted(told))}};
    emit sent(mcp::success(id, {{"content", Json::array({text})}, {"isError", !result}}));
    callNext();
}

Task<Json> AgentServer::call(Json parameters)
{
    const auto tool = std::ranges::find(m_tools, stringOf(member(parameters, "name")), &AgentTool::name);
    if (tool == m_tools.end())
        co_return fail(ErrorCode::NotFound,
                       compose("There is no tool \"%1\".", textOf(member(parameters, "name"))));
    const Json arguments = hasMember(parameters, "arguments") ? parameters["arguments"] : Json::object();
    ES_TRY_VALUE(const FieldValues given, tool->read(arguments).and_then([&](const FieldValues &values) {
        return m_guard.admit(tool->fields, values);
    }));
    if (tool->name == "step")
        ES_RETURN(m_play.step(member(arguments, "action")));
    if (tool->name != "reset")
        ES_RETURN(runCommand(&*tool, given, member(member(parameters, "_meta"), "progressToken")));
    ShowRequest request;
    request.options.python = qEnvironmentVariable("ENVSTUDIO_PYTHON");
    ES_TRY(readFields(fieldsOf(request), given));
    ES_RETURN(m_play.reset(request));
}

Task<Json> AgentServer::runCommand(const AgentTool *tool, FieldValues given, Json progressToken)
{
    constexpr qsizetype mostMessages = 15;
    // envctl keeps the credentials from the project's code, as it does at a terminal.
    const Command command{
        ownProgram("envctl"), tool->commandFor(given), {}, m_guard.root, InheritedCredentials::All};
    ChildProcess envctl(command, nullptr, ChildProcess::Lifetime::WholeGroup);
    envctl.keepErrorsApart();
    envctl.setLongestLine(limits::replyBytes);
    QStringList output;
    QStringList messages;
    int progress = 0;
    connect(&envctl, &ChildProcess::lineRead, this, [&output](const QString &line) { output << line; });
    connect(&envctl, &ChildProcess::errorLineRead, this, [&](const QString &line) {
        // Progress, and what an installer lists.
        static const QRegularExpression passing(R"(…\z|\A[\d,]+ of [\d,]+ |\A\s*[+-] \S+==)");
        if (!line.contains(passing))
            messages << line.trimmed();
        if (!progressToken.is_null())
            emit sent({{"jsonrpc", "2.0"},
                       {"method", "notifications/progress"},
                       {"params",
                        {{"progressToken", progressToken},
                         {"progress", ++progress},
                         {"message", line.toStdString()}}}});
    });
    ES_TRY_VALUE(const ProcessExit exit, envctl.wait());
    messages = messages.last(std::min(messages.size(), mostMessages));
    const Json printed = tool->resultOf(output);
    if (printed.is_null() && !exit.succeeded())
        co_return fail(ErrorCode::Failed, messages.join('\n'));
    Json result{{"ok", exit.succeeded()}};
    if (printed.is_object())
        result.update(printed);
    if (!messages.isEmpty())
        result["messages"] = jsonList(messages);
    co_return result;
}

} // namespace es
