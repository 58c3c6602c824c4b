#include "shipjob.h"

#include "core/base/text.h"
#include "core/check/reportformats.h"

#include <QDir>

// The part of ShipJob that checks the project, and decides what a failure means.
namespace es {

Result<> ShipJob::passSecrets()
{
    const Target target = Target::ofProject(m_plan->project.folder);
    RunOptions options = localOptions();
    const Variables given = options.variables;
    ES_ASSIGN_OR_RETURN(const RunSetup setup,
                        setUpRun(target, RunPurpose::PlayingByHand, options, m_choices.secrets));
    if (runs(ShipStage::Check) && m_choices.isTrusted && !setup.undecided.empty())
        return Failure(undecidedError(setup.undecided, "--local-secret"));
    for (const QString &note : setup.notes)
        say(note);
    for (const auto &[name, value] : options.variables.asKeyValueRange()) {
        if (!given.contains(name))
            m_choices.variables.insert(name, value);
    }
    return {};
}

RunOptions ShipJob::localOptions() const
{
    RunOptions options = m_request.local;
    options.variables = m_request.space.settings.variables;
    options.hub = m_request.hub;
    options.variables.insert(m_plan->secrets());
    options.variables.insert(m_choices.variables);
    return options;
}

Task<> ShipJob::checkProject()
{
    CheckRequest request{{.target = Target::ofProject(m_plan->project.folder),
                          .options = localOptions(),
                          .secrets = m_choices.secrets}};
    request.isTrusted = m_choices.isTrusted;
    request.replays = m_choices.replays;
    // The plan fixes or guards these itself, and the build is the Dockerfile's test.
    request.omitted = {Check::Dockerfile, Check::Ports, Check::Readme, Check::Secrets, Check::Deployment};
    m_checking.emplace(std::move(request));
    connect(&*m_checking, &Job::progressed, this, [this] { report(m_checking->activity().toLower()); });
    ES_TRY(m_checking->runToEnd(stopToken()));
    ES_RETURN(judgeCheck());
}

Task<> ShipJob::judgeCheck()
{
    const CheckReport &found = m_checking->report();
    std::optional<Error> first;
    for (const CheckResult &result : found.results) {
        for (const Finding &finding : result.findings) {
            const QStringList lines = findingLines(found, finding, false);
            say(compose("%1 %2: %3", statusName(result.statusOf(finding)).left(4).toUpper(), result.info().id,
                        lines.first()));
            for (const QString &line : finding.isWarning ? QStringList() : lines.mid(1))
                say(line);
            if (!finding.isWarning && !first)
                first = finding.error;
        }
    }
    if (found.isGraderUntested() || !found.coverage().isEmpty())
        say(found.verdictWithCoverage());
    if (!found.changedFiles.isEmpty())
        say(found.changedFiles.summary());
    report(first ? compose("%1 failed", found.count(CheckResult::Status::Failed)) : found.summary());
    emit checked();
    if (!first || m_request.allowsFailures)
        co_return {};
    const QString verdict =
        compose("%1 failed. %2", counted(found.count(CheckResult::Status::Failed), "check"), first->message);
    bool goesOn = false;
    if (m_asksAboutAllRisks) {
        ES_TRY_VALUE(goesOn, ask(verdict));
    }
    if (!goesOn)
        co_return fail(
            ErrorCode::Failed, verdict,
            "Nothing was built or sent. \"envctl validate\" tells more, and --allow-failures ships anyway.");
    report(m_stages[ShipStage::Check].note + ", and allowed");
    leaveOutChangedEpisodes();
    co_return {};
}

void ShipJob::leaveOutChangedEpisodes()
{
    const CheckResult *test = m_checking->report().resultOf(Check::TestEpisodes);
    if (!test)
        return;
    std::erase_if(m_episodes, [&](const TestEpisode &episode) {
        const bool hasChanged = std::ranges::any_of(test->findings, [&](const Finding &finding) {
            return QDir(m_plan->project.folder).absoluteFilePath(finding.error.place) == episode.path;
        });
        if (hasChanged)
            say(episode.name + " is not replayed, since it fails on this machine too.");
        return hasChanged;
    });
}

} // namespace es
