#include "reportbuilder.h"

namespace es {

ReportBuilder::ReportBuilder(CheckReport report, Secrets secrets)
    : m_report(std::move(report)), m_secrets(std::move(secrets))
{
    for (const CheckInfo &info : allChecks()) {
        if (info.level <= m_report.level)
            m_report.results.push_back({info.check});
    }
}

CheckResult *ReportBuilder::find(Check check)
{
    const auto found = std::ranges::find(m_report.results, check, &CheckResult::check);
    return found == m_report.results.end() ? nullptr : &*found;
}

bool ReportBuilder::wants(Check check) const
{
    const CheckResult *result = m_report.resultOf(check);
    return result && result->status != CheckResult::Status::Skipped;
}

bool ReportBuilder::hasFailed(Check check) const
{
    const CheckResult *result = m_report.resultOf(check);
    return result && result->status == CheckResult::Status::Failed;
}

void ReportBuilder::drop(Checks checks)
{
    dropIf([&](const CheckInfo &info) { return std::ranges::find(checks, info.check) != checks.end(); });
}

void ReportBuilder::dropIf(const std::function<bool(const CheckInfo &)> &isUnwanted)
{
    // `isUnwanted` may read the report.
    std::vector<CheckResult> kept;
    std::ranges::copy_if(m_report.results, std::back_inserter(kept),
                         [&](const CheckResult &result) { return !isUnwanted(result.info()); });
    m_report.results = std::move(kept);
}

void ReportBuilder::pass(Check check, const QString &note)
{
    if (!m_doubt.isEmpty())
        return skip({check}, m_doubt);
    if (CheckResult *result = find(check); result && result->status == CheckResult::Status::Waiting)
        *result = {check, CheckResult::Status::Passed, m_secrets.scrubbed(note)};
}

void ReportBuilder::skip(Checks checks, const QString &reason)
{
    for (const Check check : checks) {
        if (CheckResult *result = find(check); result && result->status == CheckResult::Status::Waiting)
            *result = {check, CheckResult::Status::Skipped, m_secrets.scrubbed(reason)};
    }
}

void ReportBuilder::skipRest(const QString &reason, CheckLevel from)
{
    for (const CheckInfo &info : allChecks()) {
        if (info.level >= from)
            skip({info.check}, reason);
    }
}

void ReportBuilder::cutShortRest(const Finding &finding)
{
    for (CheckResult &result : m_report.results) {
        if (result.status == CheckResult::Status::Waiting) {
            warn(result.check, finding);
            result.isCutShort = true;
        }
    }
}

void ReportBuilder::fail(Check check, Finding finding)
{
    if (!wants(check))
        return;
    CheckResult &result = *find(check);
    finding.error = m_secrets.scrubbed(finding.error);
    for (QString *text : {&finding.details, &finding.title, &finding.extent})
        *text = m_secrets.scrubbed(*text);
    if (finding.answers) {
        finding.answers->wrong = m_secrets.scrubbed(finding.answers->wrong);
        finding.answers->reference = m_secrets.scrubbed(finding.answers->reference);
    }
    result.status = std::min(result.status,
                             finding.isWarning ? CheckResult::Status::Warned : CheckResult::Status::Failed);
    const auto firstWarning = std::ranges::find(result.findings, true, &Finding::isWarning);
    const auto position = finding.isWarning ? result.findings.end() : firstWarning;
    result.findings.insert(position, std::move(finding));
}

void ReportBuilder::warn(Check check, Finding finding)
{
    finding.isWarning = true;
    fail(check, std::move(finding));
}

void ReportBuilder::remark(Check check, Finding finding)
{
    if (!wants(check))
        return;
    warn(check, std::move(finding));
    find(check)->status = CheckResult::Status::Noted;
}

Finding finding(const QString &cause, const QString &fix, const QString &place)
{
    return findingOf({ErrorCode::Failed, cause, fix, place});
}

Finding findingOf(const Error &error)
{
    Finding found{{error}};
    found.fix = encodingFixFor(error);
    return found;
}

} // namespace es
