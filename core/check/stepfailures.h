#pragma once

#include "envundertest.h"
#include "run.h"

#include <QSet>

namespace es {

/// Distinguishes a refusal from a fault, and finds the fault's traceback.
class StepFailureReader
{
public:
    /// `hasTracebacks` is true if the launcher runs the code, and so reports each exception.
    StepFailureReader(const EnvUnderTest &env, bool hasTracebacks)
        : m_env(env), m_hasTracebacks(hasTracebacks)
    {
    }

    /// Returns nothing if the request succeeded. `request` is what was sent.
    std::optional<StepFailure> read(EnvUnderTest::Copy copy, const Description &description,
                                    const Request &request, const EnvUnderTestHost::Answered &answered);
    /// The exception behind an answer of status 500, or else `error`.
    Problem causeOfFailure(EnvUnderTest::Copy copy, const Error &error);
    /// The exception behind a tool error that read() accepted, or else a problem with only its message.
    Problem causeOfToolError(const Turn &turn) const;
    /// The exception behind the turn's tool error, if the project did not raise it on purpose.
    std::optional<Problem> unforeseenErrorIn(const Turn &turn) const;
    /// The turn's `toolBug`, with its line and traceback if those were reported.
    Problem toolBugIn(const Turn &turn) const;

private:
    std::optional<Problem> await(EnvUnderTest::Copy copy, const QString &said,
                                 std::chrono::milliseconds timeout);
    /// Waits briefly for an exception, for an answer that may not have one behind it.
    std::optional<Problem> glance(EnvUnderTest::Copy copy, const QString &said);
    StepFailure readRefusal(EnvUnderTest::Copy copy, const Description &description, const Request &request,
                            const Error &error, const WireMessage &last);

    const EnvUnderTest &m_env;
    const bool m_hasTracebacks;
    QSet<QString> m_harmless;
    QHash<QString, Problem> m_toolProblems;
};

} // namespace es
