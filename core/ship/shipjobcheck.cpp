#include "shipjob.h"

#include "core/base/steps.h"
#include "core/base/text.h"
#include "core/check/reportformats.h"
#include "core/runner/runsetup.h"

#include <QDir>

// The part of ShipJob that checks the project, and decides what a failure means.
namespace es {

void ShipJob::passSecrets(const Callback<> &done)
{
    const Target target{Target::Kind::Project, m_plan->project.folder};
    RunOptions options = localOptions();
    const Variables given = options.variables;
    const Result<RunSetup> setup = setUpRun(target, RunPurpose::PlayingByHand, options, m_choices.secrets);
    if (!setup)
        return done(Failure(setup.error()));
    if (runs(ShipStage::Check) && m_choices.isTrusted && !setup->undecided.empty())
        return done(Failure(undecidedError(setup->undecided, "--local-secret")));
    for (const QString &note : setup->notes)
        say(note);
    for (const auto &[name, value] : options.variables.asKeyValueRange()) {
        if (!given.contains(name))
            m_choices.variables.insert(name, value);
    }
    done({});
}

RunOptions ShipJob::localOptions() const
{
    RunOptions options{.python = m_choices.python,
                       .variables = m_request.space.settings.variables,
                       .hub = m_request.hub,
                       .secretAnswers = m_choices.secretAnswers,
                       .isInPlace = m_choices.isInPlace};
    options.variables.insert(m_plan->secrets());
    options.variables.insert(m_choices.variables);
    return options;
}

void ShipJob::checkProject(const Callback<> &done)
{
    CheckRequest request{
        .target = {Target::Kind::Project, m_plan->project.folder},
        .isTrusted = m_choices.isTrusted,
        .replays = m_choices.replays,
        // The plan mends or guards these itself, and the build is the Dockerfile's test.
        .omitted = {Check::Dockerfile, Check::Ports, Check::Readme, Check::Secrets, Check::Deployment},
        .options = localOptions(),
        .secrets = m_choices.secrets};
    m_checking.reset(new CheckJob(std::move(request), this));
    connect(m_checking.get(), &Job::progressed, this, [this] { report(m_checking->activity().toLower()); });
    connect(m_checking.get(), &Job::ended, this, [this, done] { done(m_checking->outcome()); });
    m_checking->start();
}

void ShipJob::judgeCheck(const Callback<> &done)
{
    const CheckReport &found = m_checking->report();
    std::optional<Error> first;
    for (const CheckResult &result : found.results) {
        for (const Finding &finding : result.findings) {
            const QStringList lines = findingLines(found, finding, false);
            say(compose("%1 %2: %3", finding.isWarning ? "WARN" : "FAIL", result.info().id, lines.first()));
            for (const QString &line : finding.isWarning ? QStringList() : lines.mid(1))
                say(line);
            if (!finding.isWarning && !first)
                first = finding.error;
        }
    }
    if (!found.changedFiles.isEmpty())
        say(found.changedFiles.summary());
    report(first ? compose("%1 failed", found.count(CheckResult::Status::Failed)) : found.summary());
    emit checked();
    if (!first || m_request.allowsFailures)
        return done({});
    const QString verdict =
        compose("%1 failed. %2", counted(found.count(CheckResult::Status::Failed), "check"), first->message);
    if (m_asking == Asking::AboutAllRisks) {
        return ask(verdict, onSuccess(done, [this, done] {
                       report(m_stages[ShipStage::Check].note + ", and allowed");
                       leaveOutChangedEpisodes();
                       done({});
                   }));
    }
    done(fail(ErrorCode::Failed, verdict,
              "Nothing was built or sent. \"envctl validate\" tells more, and --allow-failures ships all the "
              "same."));
}

void ShipJob::leaveOutChangedEpisodes()
{
    const CheckResult *kept = m_checking->report().resultOf(Check::Kept);
    if (!kept)
        return;
    std::erase_if(m_episodes, [&](const TrialEpisode &episode) {
        const bool hasChanged = std::ranges::any_of(kept->findings, [&](const Finding &finding) {
            return QDir(m_plan->project.folder).absoluteFilePath(finding.error.place) == episode.path;
        });
        if (hasChanged)
            say(episode.name + " is not replayed, since it fails on this machine too.");
        return hasChanged;
    });
}

} // namespace es
