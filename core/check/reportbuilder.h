#pragma once

#include "report.h"

#include "core/episode/secrets.h"

#include <initializer_list>

namespace es {

/// Fills in a report. A check stays waiting until it is given an outcome, and never passes by default.
class ReportBuilder
{
public:
    using Checks = std::initializer_list<Check>;

    /// Every check up to the report's level starts as waiting.
    ReportBuilder(CheckReport report, Secrets secrets);

    const CheckReport &report() const { return m_report; }
    CheckReport &report() { return m_report; }
    /// Whether the check is in the report and has not been skipped.
    bool wants(Check check) const;
    bool hasFailed(Check check) const;

    /// Takes out checks that do not apply.
    void drop(Checks checks);
    void dropIf(const std::function<bool(const CheckInfo &)> &isUnwanted);
    /// pass(), skip() and skipRest() do not change a check that already has an outcome.
    void pass(Check check, const QString &note = {});
    void skip(Checks checks, const QString &reason);
    void skipRest(const QString &reason, CheckLevel from = CheckLevel::Static);

    /// Makes a warning of each check that is still waiting.
    void cutShortRest(const Finding &finding);

    /// Makes later calls of pass() skip instead, since a check that could not play proves nothing.
    void stopPassing(const QString &reason) { m_doubt = reason; }

    /// fail() and warn() do nothing unless wants(check) is true.
    void fail(Check check, Finding finding);
    void warn(Check check, Finding finding);
    /// Makes a note, for a check that has no other finding.
    void remark(Check check, Finding finding);

private:
    CheckResult *find(Check check);

    CheckReport m_report;
    const Secrets m_secrets;
    QString m_doubt;
};

/// Makes a finding that has only text, and no episode.
Finding finding(const QString &cause, const QString &fix, const QString &place = {});
Finding findingOf(const Error &error);

} // namespace es
