#include "stepfailures.h"

namespace es {
namespace {

using namespace std::chrono_literals;

QString withoutValues(QString message)
{
    static const QRegularExpression values(R"('[^']*'|"[^"]*"|-?\d+(\.\d+)?|envstudio_check.*)");
    return message.remove(values).simplified();
}

/// Removes the dozens of frames that lead from the server to the project's code.
Problem fromProjectOn(Problem problem)
{
    static const QRegularExpression leading(
        R"((?<=\(most recent call last\):\n)(  File "[^"\n]*(site-packages|/lib/python)[^\n]*\n(    [^\n]*\n)*)+(?=  File))");
    if (!problem.error.place.isEmpty())
        problem.details.remove(leading);
    return problem;
}

} // namespace

QString StepFailure::signature() const
{
    const Error &error = problem.error;
    if (kind == Kind::Hang)
        return "hang";
    return error.place.isEmpty() ? withoutValues(error.message)
                                 : error.place + error.message.section(':', 0, 0);
}

std::optional<Problem> StepFailureReader::await(EnvUnderTest::Copy copy, const QString &said,
                                                std::chrono::milliseconds timeout)
{
    constexpr qsizetype compared = 60;
    // The report of an earlier exception may still be on its way.
    const auto fits = [said = said.simplified()](const Problem &problem) {
        const QString &message = problem.error.message;
        return message.contains(said.left(compared))
               || said.contains(message.section(": ", 1).left(compared));
    };
    const Result<Problem> problem = m_env.ask<Problem>(
        [=](EnvUnderTestHost &host, auto done) { host.start(host.awaitProblem(copy, fits, timeout), done); });
    return problem ? std::optional(fromProjectOn(*problem)) : std::nullopt;
}

std::optional<Problem> StepFailureReader::glance(EnvUnderTest::Copy copy, const QString &said)
{
    constexpr qsizetype mostWaits = 20;
    if (!m_hasTracebacks || m_harmless.contains(withoutValues(said)))
        return std::nullopt;
    std::optional<Problem> problem = await(copy, said, m_harmless.size() < mostWaits ? 150ms : 10ms);
    if (!problem)
        m_harmless.insert(withoutValues(said));
    return problem;
}

Problem StepFailureReader::causeOfFailure(EnvUnderTest::Copy copy, const Error &error)
{
    return (m_hasTracebacks ? await(copy, {}, 300ms) : std::nullopt).value_or(Problem{error});
}

Problem StepFailureReader::causeOfToolError(const Turn &turn) const
{
    const QString message = textOf(valueAt(turn.observation(), "/error/message"));
    return m_toolProblems.value(message, {{ErrorCode::Failed, message}});
}

std::optional<Problem> StepFailureReader::unforeseenErrorIn(const Turn &turn) const
{
    Problem problem = causeOfToolError(turn);
    return problem.isUnforeseen ? std::optional(std::move(problem)) : std::nullopt;
}

Problem StepFailureReader::toolBugIn(const Turn &turn) const
{
    const Problem traced = causeOfToolError(turn);
    if (traced.error.place.isEmpty())
        return {turn.toolBug.value_or(traced.error)};
    return {traced.error, traced.details};
}

std::optional<StepFailure> StepFailureReader::read(EnvUnderTest::Copy copy, const Description &description,
                                                   const Request &request,
                                                   const EnvUnderTestHost::Answered &answered)
{
    using enum StepFailure::Kind;
    if (answered.reply) {
        const Json &failure = valueAt(answered.reply->value, "/observation/error");
        // OpenEnv guesses the other types from words in the message, such as "argument".
        if (!description.usesTools() || !hasMember(failure, "error_type")
            || member(failure, "error_type") == "timeout")
            return std::nullopt;
        const std::optional<Problem> problem = glance(copy, textOf(member(failure, "message")));
        if (problem)
            m_toolProblems.insert(textOf(member(failure, "message")), *problem);
        return problem && problem->isProgrammingError ? std::optional(StepFailure{Exception, *problem})
                                                      : std::nullopt;
    }
    const Error &error = answered.reply.error();
    const QString &wire = answered.last.text;
    if (error.code == ErrorCode::Refused)
        return readRefusal(copy, description, request, error, answered.last);
    if (error.code == ErrorCode::TimedOut) {
        m_env.tell([copy](EnvUnderTestHost &host) { host.askWhereabouts(copy); });
        Problem stuck = (m_hasTracebacks ? await(copy, {}, 3s) : std::nullopt).value_or(Problem());
        stuck.error = {error.code, error.message, {}, stuck.error.place};
        return StepFailure{Hang, stuck};
    }
    if (wire.contains("CAPACITY_REACHED"))
        return StepFailure{Full, {error}};
    // A server that has gone has not failed on this request.
    if (error.code == ErrorCode::PermissionDenied || error.message.contains("cannot be reached")
        || answered.last.label == "502" || answered.last.label == "504")
        return StepFailure{Obstacle, {error}};
    // A crash takes a moment to be traced. A server that we did not start reports nothing, so the wait is
    // then in vain.
    return StepFailure{Exception, await(copy, {}, 2s).value_or(Problem{error})};
}

StepFailure StepFailureReader::readRefusal(EnvUnderTest::Copy copy, const Description &description,
                                           const Request &request, const Error &error,
                                           const WireMessage &last)
{
    using enum StepFailure::Kind;
    if (description.isPlain()) {
        const int status = last.label.toInt();
        if (status == 429 || status == 503)
            return {Obstacle, {error}};
        if (status >= 500)
            return {Exception, causeOfFailure(copy, error)};
        // Many answer any exception with 400.
        const std::optional<Problem> problem = status == 400 ? glance(copy, error.message) : std::nullopt;
        return problem && problem->isProgrammingError ? StepFailure{Exception, *problem}
                                                      : StepFailure{Refusal, {error}};
    }
    const Json data = member(parseJson(last.text).value_or(nullptr), "data");
    if (error.origin == Error::Origin::Environment) {
        const QString said = textOf(member(data, "message"));
        return {Exception, (m_hasTracebacks ? await(copy, said, 1s) : std::nullopt).value_or(Problem{error})};
    }
    // The server answers in the same way when the environment builds an observation that its model rejects.
    const Json &field = valueAt(data, "/errors/0/loc/0");
    const bool isAboutInput =
        !field.is_string() || hasMember(request.data, stringOf(field))
        || (!hasMember(member(member(description.schemas, "observation"), "properties"), stringOf(field))
            && !hasMember(member(member(description.schemas, "state"), "properties"), stringOf(field)));
    const std::optional<Problem> problem = glance(copy, textOf(field));
    return problem || !isAboutInput ? StepFailure{Exception, problem.value_or(Problem{error})}
                                    : StepFailure{Refusal, {error}};
}

} // namespace es
