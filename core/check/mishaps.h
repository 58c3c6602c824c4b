#pragma once

#include "run.h"
#include "subject.h"

#include <QSet>

namespace es {

/// Tells a refusal from a fault, and finds the traceback that goes with the latter.
class MishapReader
{
public:
    /// `hasTracebacks` if the launcher runs the code, and so reports each exception.
    MishapReader(const Subject &subject, bool hasTracebacks)
        : m_subject(subject), m_hasTracebacks(hasTracebacks)
    {
    }

    /// Nothing if the answer is a good one. `request` is what was sent.
    std::optional<Mishap> read(Subject::Copy copy, const Description &description, const Request &request,
                               const SubjectHost::Answered &answered);
    /// The exception behind an answer of status 500, or else `error`.
    Problem causeOfFailure(Subject::Copy copy, const Error &error);
    /// The exception behind a tool's error that read() has let pass, or else only that message.
    Problem causeOfToolError(const QString &message) const
    {
        return m_toolProblems.value(message, {{ErrorCode::Failed, message}});
    }

private:
    std::optional<Problem> await(Subject::Copy copy, const QString &said, std::chrono::milliseconds patience);
    /// For an answer that may or may not have an exception behind it.
    std::optional<Problem> glance(Subject::Copy copy, const QString &said);
    Mishap readRefusal(Subject::Copy copy, const Description &description, const Request &request,
                       const Error &error, const WireMessage &last);

    const Subject &m_subject;
    const bool m_hasTracebacks;
    QSet<QString> m_harmless;
    QHash<QString, Problem> m_toolProblems;
};

} // namespace es
