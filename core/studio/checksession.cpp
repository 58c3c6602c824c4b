#include "checksession.h"

#include "secondcopy.h"

#include "core/base/files.h"
#include "core/base/text.h"

#include <QDir>

namespace es {
namespace {

bool isPlayed(const CheckResult &result)
{
    return result.info().level > CheckLevel::Static;
}

} // namespace

CheckSession::CheckSession(Workspace &workspace, QObject *parent) : QObject(parent), m_workspace(workspace)
{
    // After the replay, which is what the author is waiting for.
    m_readingDelay.setInterval(std::chrono::milliseconds(500));
    m_readingDelay.setSingleShot(true);
    m_readingDelay.callOnTimeout(this, &CheckSession::readFiles);
    connect(&workspace, &Workspace::opened, this, &CheckSession::followTarget);
    connect(&workspace, &Workspace::saved, this, &CheckSession::followSave);
    connect(&workspace, &Workspace::changed, this, &CheckSession::startIfDue);
    connect(&workspace.kept(), &KeptChecks::accepted, this, [this](const QString &path) {
        m_accepted.append(path);
        emit changed();
    });
    connect(&m_otherFiles, &QFileSystemWatcher::fileChanged, this, &CheckSession::readFilesSoon);
}

CheckLevel CheckSession::level() const
{
    const std::optional<Target> &target = m_workspace.target();
    if (!target)
        return CheckLevel::Semantic;
    return m_level.value_or(target->isShared()               ? CheckLevel::Runtime
                            : m_workspace.replaysAfterSave() ? CheckLevel::Semantic
                                                             : CheckLevel::Static);
}

void CheckSession::setLevel(CheckLevel level)
{
    m_level = level;
    emit changed();
}

Command CheckSession::command() const
{
    Command command{"envctl", {"validate", m_target, "--level", levelName(level())}};
    if (m_seed != 0)
        command.arguments << "--seed" << toQString(m_seed);
    if (!m_workspace.target())
        return command;
    const CheckRequest asked = request(level());
    if (asked.reset)
        command.arguments << "--reset" << jsonText(*asked.reset);
    const Json query = asked.query.value_or(Json());
    for (const auto &[name, value] : membersOf(query))
        command.arguments << "--query" << compose("%1=%2", name, plainText(value));
    return command;
}

CheckRequest CheckSession::request(CheckLevel level) const
{
    CheckRequest request{.target = *m_workspace.target(),
                         .level = level,
                         .isTrusted = m_workspace.status() != Workspace::Status::Untrusted,
                         .seed = m_seed,
                         .connection = m_workspace.connections().to(m_target),
                         .options = optionsForCopy(m_workspace),
                         .secrets = *m_workspace.secrets()};
    const PlaySession &play = m_workspace.play();
    if (Json reset = unseededReset(play); !reset.empty())
        request.reset.emplace(request.secrets.conceal(std::move(reset)));
    if (!play.query().empty())
        request.query.emplace(request.secrets.conceal(play.query()));
    return request;
}

void CheckSession::followTarget()
{
    if (std::exchange(m_target, m_workspace.target()->text()) == m_target)
        return;
    retireJob();
    m_reading.reset();
    m_level.reset();
    m_report = {};
    m_accepted.clear();
    m_problem.reset();
    m_isDue = m_hasRun = m_isOutdated = false;
    if (!m_otherFiles.files().isEmpty())
        m_otherFiles.removePaths(m_otherFiles.files());
    readFilesSoon();
    emit changed();
}

void CheckSession::followSave()
{
    m_isOutdated = m_hasRun;
    readFilesSoon();
    emit changed();
}

CheckReport CheckSession::currentReport() const
{
    CheckReport current = m_report;
    if (isOutdated())
        std::erase_if(current.results, isPlayed);
    return current;
}

void CheckSession::start()
{
    if (isBusy() || !m_workspace.target())
        return;
    m_isDue = true;
    m_problem.reset();
    startIfDue();
    emit changed();
}

void CheckSession::startIfDue()
{
    if (!m_isDue || m_workspace.host().isStarting())
        return;
    m_isDue = m_isOutdated = false;
    m_accepted.clear();
    m_hasRun = level() > CheckLevel::Static;
    m_readingDelay.stop();
    m_reading.reset();
    m_job.reset(new CheckJob(request(level()), this));
    // The server may allow one session, or hold one episode for all.
    if (m_workspace.target()->isShared())
        m_workspace.play().hangUp();
    connect(m_job.get(), &Job::progressed, this, [this] {
        m_report = m_job->report();
        emit changed();
    });
    connect(m_job.get(), &Job::ended, this, [this] {
        m_report = m_job->report();
        if (!m_job->outcome())
            m_problem = m_job->outcome().error();
        m_job.reset();
        if (m_isOutdated)
            readFilesSoon();
        emit changed();
        emit finished();
    });
    m_job->start();
}

void CheckSession::cancel()
{
    m_isDue = false;
    if (m_job)
        m_job->cancel();
    emit changed();
}

void CheckSession::retireJob()
{
    if (CheckJob *job = m_job.release()) {
        job->disconnect(this);
        connect(job, &Job::ended, job, &QObject::deleteLater);
        job->cancel();
    }
}

QString CheckSession::activity() const
{
    return m_job ? m_job->activity() : m_isDue ? m_workspace.host().activity() : QString();
}

void CheckSession::adopt(const CheckReport &report)
{
    if (report.target != m_target || isBusy())
        return;
    m_report = report;
    m_accepted.clear();
    m_hasRun = true;
    m_isOutdated = false;
    m_problem.reset();
    readFilesSoon();
    emit changed();
}

void CheckSession::readFilesSoon()
{
    if (m_workspace.target() && m_workspace.target()->isEditable())
        m_readingDelay.start();
}

void CheckSession::readFiles()
{
    if (m_job || !m_workspace.target()->isEditable())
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

void CheckSession::takeStaticLevel(const CheckReport &read)
{
    CheckReport merged = read;
    std::ranges::copy_if(m_report.results, std::back_inserter(merged.results), isPlayed);
    merged.level = m_report.level;
    merged.changedFiles = m_report.changedFiles;
    merged.notes = m_report.notes;
    m_report = std::move(merged);
    emit changed();
}

Result<QString> CheckSession::keep(Check check, const Finding &finding)
{
    constexpr int mostOfOneName = 100;
    const QString stem = QString(infoOf(check).id).section('.', -1).replace('_', ' ');
    QString name = stem;
    for (int number = 2; number < mostOfOneName && !pathToKeep(m_target, name); ++number)
        name = compose("%1 %2", stem, number);
    return m_workspace.keepAsTest(name, *finding.episode).map([&] { return name; });
}

bool CheckSession::canAccept(const Finding &finding) const
{
    return finding.canBeAccepted && finding.contrast && !isBusy() && !m_isOutdated
           && !m_accepted.contains(QDir(m_target).absoluteFilePath(finding.error.place));
}

Result<QString> CheckSession::accept(const Finding &finding)
{
    const KeptResult kept{.path = QDir(m_target).absoluteFilePath(finding.error.place),
                          .replayed = finding.contrast};
    return m_workspace.kept().accept(kept).map([&] { return EpisodeLibrary::nameOf(kept.path); });
}

} // namespace es
