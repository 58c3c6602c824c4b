#pragma once

#include "report.h"

#include "core/episode/secrets.h"

#include <initializer_list>

namespace es {

/// Fills in a report. A check stays waiting until something is said of it, and never passes by default.
class ReportBuilder
{
public:
    using Checks = std::initializer_list<Check>;

    /// Every check up to the report's level is waiting.
    ReportBuilder(CheckReport report, Secrets secrets);

    const CheckReport &report() const { return m_report; }
    CheckReport &report() { return m_report; }
    /// It is in the report, and has not been skipped.
    bool wants(Check check) const;
    bool hasFailed(Check check) const;

    /// Takes out checks that do not apply.
    void drop(Checks checks);
    /// These three leave alone a check that has any outcome.
    void pass(Check check, const QString &note = {});
    void skip(Checks checks, const QString &reason);
    void skipRest(const QString &reason, CheckLevel from = CheckLevel::Static);

    /// Makes a warning of each check that is still waiting.
    void cutShortRest(const Finding &finding);

    /// From now on pass() skips instead, since a check that could not play has seen nothing wrong either.
    void stopPassing(const QString &reason) { m_doubt = reason; }

    /// These do nothing unless it wants() the check.
    void fail(Check check, Finding finding);
    void warn(Check check, Finding finding);

private:
    CheckResult *find(Check check);

    CheckReport m_report;
    const Secrets m_secrets;
    QString m_doubt;
};

/// One with nothing to show but its words.
Finding finding(const QString &cause, const QString &fix, const QString &place = {});
Finding findingOf(const Error &error);

} // namespace es
