#include "checkmodel.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/episode/library.h"
#include "core/eval/runheader.h"
#include "core/operations/check.h"

#include <QDir>

namespace es {
namespace {

bool isPlayed(const CheckResult &result)
{
    return result.info().level > CheckLevel::Static;
}

} // namespace

CheckModel::CheckModel(TestEpisodes &tests) : m_tests(tests)
{
    // After the replay, which is what the author is waiting for.
    m_readingDelay.setInterval(std::chrono::milliseconds(500));
    connect(&m_openTarget, &OpenTarget::opened, this, &CheckModel::followTarget);
    connect(&m_openTarget, &OpenTarget::saved, this, &CheckModel::followSave);
    connect(&tests, &TestEpisodes::accepted, this, [this](const QString &path) {
        m_accepted.append(path);
        m_isExpectedReportOutdated = true;
        emit changed();
    });
    connect(&m_otherFiles, &QFileSystemWatcher::fileChanged, this, &CheckModel::readFilesSoon);
}

CheckLevel CheckModel::level() const
{
    const std::optional<Target> &target = m_openTarget.target();
    if (!target)
        return CheckLevel::Semantic;
    return m_level.value_or(target->isShared()                ? CheckLevel::Runtime
                            : m_openTarget.replaysAfterSave() ? CheckLevel::Semantic
                                                              : CheckLevel::Static);
}

void CheckModel::setLevel(CheckLevel level)
{
    m_level = level;
    m_isAudit = false;
    emit changed();
}

void CheckModel::chooseAudit()
{
    m_level = CheckLevel::Semantic;
    m_isAudit = true;
    emit changed();
}

void CheckModel::answer(bool isYes)
{
    if (m_job)
        m_job->answer(isYes);
}

Command CheckModel::command() const
{
    return commandFor(m_openTarget.target() ? request(level()) : CheckRequest());
}

CheckRequest CheckModel::request(CheckLevel level) const
{
    CheckRequest request{m_openTarget.spec()};
    request.level = level;
    request.isTrusted = m_openTarget.status() != OpenTarget::Status::Untrusted;
    request.isAudit = m_isAudit && level == CheckLevel::Semantic;
    request.seed = m_seed;
    request.runLibrary = RunHeader::libraryIn(m_openTarget.user().dataFolder);
    const PlayModel &play = m_openTarget.play();
    if (const Json reset = play.resetForAnyTask(); !reset.empty())
        request.reset = request.secrets.conceal(reset);
    if (!play.query().empty())
        request.query = request.secrets.conceal(play.query());
    return request;
}

void CheckModel::followTarget()
{
    if (std::exchange(m_target, m_openTarget.target()->text()) == m_target)
        return;
    retireJob();
    m_reading.reset();
    m_level.reset();
    m_isAudit = false;
    m_report = {};
    m_accepted.clear();
    m_problem.reset();
    m_starting.drop();
    m_results = Results::StaticOnly;
    // Saves go unnoticed while a project is not open.
    m_isExpectedReportOutdated = true;
    if (!m_otherFiles.files().isEmpty())
        m_otherFiles.removePaths(m_otherFiles.files());
    readFilesSoon();
    emit changed();
}

void CheckModel::followSave()
{
    m_isExpectedReportOutdated = true;
    if (hasRun())
        m_results = Results::Outdated;
    readFilesSoon();
    emit changed();
}

CheckReport CheckModel::currentReport() const
{
    CheckReport current = m_report;
    if (isOutdated())
        std::erase_if(current.results, isPlayed);
    return current;
}

void CheckModel::start()
{
    if (isBusy() || !m_openTarget.target())
        return;
    m_problem.reset();
    m_starting.start(m_openTarget.untilStarted(), [this](const Result<> &) { startJob(); });
    emit changed();
}

void CheckModel::startJob()
{
    m_accepted.clear();
    m_results = level() > CheckLevel::Static ? Results::Current : Results::StaticOnly;
    m_readingDelay.stop();
    m_reading.reset();
    m_job.reset(new CheckJob(request(level()), this));
    m_job->allowQuestions();
    // The server may allow one session, or hold one episode for all.
    if (m_openTarget.target()->isShared())
        m_openTarget.play().hangUp();
    connect(m_job.get(), &Job::progressed, this, [this] {
        m_report = m_job->report();
        emit changed();
    });
    connect(m_job.get(), &Job::ended, this, [this] {
        m_report = m_job->report();
        if (!m_job->outcome())
            m_problem = m_job->outcome().error();
        m_job.reset();
        if (m_results == Results::Outdated)
            readFilesSoon();
        emit changed();
        emit finished();
    });
    m_job->start();
}

void CheckModel::cancel()
{
    m_starting.drop();
    if (m_job)
        m_job->cancel();
    emit changed();
}

void CheckModel::retireJob()
{
    if (CheckJob *job = m_job.release()) {
        job->disconnect(this);
        connect(job, &Job::ended, job, &QObject::deleteLater);
        job->cancel();
    }
}

QString CheckModel::activity() const
{
    return m_job ? m_job->activity() : m_starting.isRunning() ? m_openTarget.host().activity() : QString();
}

void CheckModel::adopt(const CheckReport &report)
{
    if (report.target != m_target || isBusy())
        return;
    m_report = report;
    m_accepted.clear();
    m_results = m_isExpectedReportOutdated ? Results::Outdated : Results::Current;
    m_problem.reset();
    readFilesSoon();
    emit changed();
}

void CheckModel::readFilesSoon()
{
    if (m_openTarget.target() && m_openTarget.target()->isEditable())
        m_readingDelay.start();
}

void CheckModel::readFiles()
{
    if (m_job || !m_openTarget.target()->isEditable())
        return;
    for (const char *name : {"README.md", ".gitignore", ".dockerignore"}) {
        if (const QString path = findFile(m_target, {name}); !path.isEmpty())
            m_otherFiles.addPath(path);
    }
    m_reading.reset(new CheckJob(request(CheckLevel::Static), this));
    connect(m_reading.get(), &Job::ended, this, [this] {
        if (m_reading->outcome())
            takeStaticLevel(m_reading->report());
        m_reading.reset();
    });
    m_reading->start();
}

void CheckModel::takeStaticLevel(const CheckReport &read)
{
    CheckReport merged = read;
    std::ranges::copy_if(m_report.results, std::back_inserter(merged.results), isPlayed);
    merged.level = m_report.level;
    merged.changedFiles = m_report.changedFiles;
    merged.notes = m_report.notes;
    merged.audit = m_report.audit;
    merged.isAudit = m_report.isAudit;
    m_report = std::move(merged);
    emit changed();
}

Result<QString> CheckModel::saveAsTest(Check check, const Finding &finding)
{
    constexpr int mostOfOneName = 100;
    const QString stem = QString(infoOf(check).id).section('.', -1).replace('_', ' ');
    QString name = stem;
    for (int number = 2; number < mostOfOneName && !pathForTest(m_target, name); ++number)
        name = compose("%1 %2", stem, number);
    return m_tests.save(name, *finding.episode).map([&] { return name; });
}

bool CheckModel::canAccept(const Finding &finding) const
{
    return finding.canBeAccepted && finding.otherEpisode && !isBusy() && m_results != Results::Outdated
           && !m_accepted.contains(QDir(m_target).absoluteFilePath(finding.error.place));
}

Result<QString> CheckModel::accept(const Finding &finding)
{
    const TestResult test{.path = QDir(m_target).absoluteFilePath(finding.error.place),
                          .replayed = finding.otherEpisode};
    return m_tests.accept(test).map([&] { return EpisodeLibrary::nameOf(test.path); });
}

} // namespace es
