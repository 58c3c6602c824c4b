#include "projectrunner.h"

#include "pluginrunner.h"
#include "privatecopy.h"
#include "pythonrunner.h"

#include "core/base/durations.h"
#include "core/base/text.h"

namespace es {

QString ProjectRunner::cacheFolderOf(const Project &project)
{
    return project.kind == Project::Kind::Cpp ? PluginRunner::buildFolderFor(project.folder)
                                              : InstallPlan::folderFor(project.folder);
}

ProjectRunner::ProjectRunner(QString folder, RunOptions options, const Connection &connection,
                             QObject *parent)
    : Runner(connection, parent),
      m_folder(std::move(folder)),
      m_options(std::move(options)),
      m_output(m_options.keepsAllOutput, this)
{
    connect(&m_output, &OutputFeed::lineRead, this,
            [this](const QString &line) { emit logged(withRealPaths(line)); });
}

void ProjectRunner::timeOut()
{
    refuse({ErrorCode::TimedOut,
            compose("The environment did not start within %1 s.", toSeconds(connection().startTime)),
            "Look for something that waits while it is loaded, or allow more time for a start."});
}

void ProjectRunner::restart(const QStringList &changedFiles)
{
    if (!isBeingCopied())
        return restartCode(changedFiles);
    abandonStart({ErrorCode::Unavailable, "The project is being copied."});
    emit progressed("Copying the project");
    m_copying.run(
        true, [copy = m_options.copy, stop = m_copyStop.get_token()] { return copy->update(stop); },
        [this, changedFiles](const Result<> &copied) {
            if (!copied)
                return giveUp({copied.error()});
            if (const QStringList &paths = m_options.copy->readOnly(); !paths.isEmpty())
                emit logged(
                    compose("The environment can read but not change what the private copy cannot hold: %1",
                            shortened(paths.join(", "), 300)));
            restartCode(changedFiles);
        });
}

void ProjectRunner::stop()
{
    m_copyStop.request_stop();
    m_copying.cancel();
    stopCode();
}

bool ProjectRunner::isBeingCopied() const
{
    return m_options.copy && !m_options.copy->isCurrent();
}

QString ProjectRunner::folderToRunIn() const
{
    return m_options.copy ? m_options.copy->folderToRunIn() : m_folder;
}

Command ProjectRunner::confined(const Command &command) const
{
    return m_options.copy ? m_options.copy->confined(command) : command;
}

QString ProjectRunner::withRealPaths(const QString &text) const
{
    return m_options.copy ? m_options.copy->withRealPaths(text) : text;
}

void ProjectRunner::configure(const RunOptions &options, const Connection &connection)
{
    m_options = options;
    setConnection(connection);
}

std::optional<Project> ProjectRunner::readProject()
{
    const Result<Project> project = Project::open(m_folder);
    if (!project) {
        refuse(project.error());
        return std::nullopt;
    }
    if (project->flaw)
        emit problemFound({*project->flaw, {}, true});
    return *project;
}

void ProjectRunner::expectReady()
{
    if (connection().startTime.count() > 0)
        m_deadline.start(connection().startTime);
}

void ProjectRunner::becomeReady(quint16 port)
{
    const QHostAddress &address = m_options.server.address;
    m_url.setScheme("http");
    m_url.setHost(address.toString());
    m_url.setPort(port);
    stopWaiting();
    flushOutput();
    emit ready();
}

void ProjectRunner::refuse(const Error &error)
{
    abandonStart(error);
    giveUp({error});
}

void ProjectRunner::logAndGiveUp(const Problem &problem)
{
    flushOutput();
    for (const QString &line : problem.details.split('\n', Qt::SkipEmptyParts))
        emit logged(line);
    giveUp(problem);
}

void ProjectRunner::giveUp(const Problem &problem)
{
    stopWaiting();
    flushOutput();
    emit problemFound(problem);
    emit failed(problem.error);
}

} // namespace es
