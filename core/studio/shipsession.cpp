#include "shipsession.h"

#include "core/base/text.h"
#include "core/base/userfolders.h"

namespace es {

ShipSession::ShipSession(Workspace &workspace, QObject *parent) : QObject(parent), m_workspace(workspace)
{
    connect(&workspace, &Workspace::opened, this, &ShipSession::followProject);
    connect(&workspace, &Workspace::reloaded, this, &ShipSession::followProject);
}

void ShipSession::followProject()
{
    m_startProblem.reset();
    if (const auto &project = m_workspace.project()) {
        m_lastProject = project->folder;
        if (m_job && project->folder == m_job->plan().project.folder) {
            m_outdated = ShipPlan::make(m_job->plan().request).map(&ShipPlan::fingerprint) != m_shipped;
        } else if (m_job && !isBusy()) {
            m_job.reset();
            emit jobReplaced();
        }
    }
    emit changed();
}

ShipSession::Choices ShipSession::choices() const
{
    const Settings &settings = m_workspace.settings();
    return {settings.value(settingsKey("pushes"), true).toBool(),
            settings.value(settingsKey("registry")).toString(), settings.value(settingsKey("tag")).toString(),
            settings.value(settingsKey("baseImage")).toString()};
}

void ShipSession::setChoices(const Choices &choices)
{
    Settings &settings = m_workspace.settings();
    settings.setValue(settingsKey("pushes"), choices.pushes);
    settings.setValue(settingsKey("registry"), choices.registry.trimmed());
    settings.setValue(settingsKey("tag"), choices.tag.trimmed());
    settings.setValue(settingsKey("baseImage"), choices.baseImage.trimmed());
    m_startProblem.reset();
    emit changed();
}

Result<ShipPlan> ShipSession::plan() const
{
    return ShipPlan::make(request());
}

bool ShipSession::needsRegistry() const
{
    return m_workspace.project() && choices().pushes && choices().registry.isEmpty();
}

void ShipSession::start()
{
    if (isBusy() || !m_workspace.project())
        return;
    ShipRequest withEpisode = request();
    withEpisode.episode = m_workspace.play().episode();
    withEpisode.variables = m_workspace.host().variables();
    withEpisode.secrets = m_workspace.secrets();
    withEpisode.replays = m_workspace.replaysAfterSave();
    Result<ShipPlan> planned = ShipPlan::make(std::move(withEpisode));
    if (needsRegistry())
        planned = fail(ErrorCode::Usage, "Name the registry to push to.",
                       "Or choose Local image to keep it on this machine.");

    m_startProblem = planned ? std::nullopt : std::optional(planned.error());
    m_outdated = false;
    m_shipped = planned.map(&ShipPlan::fingerprint).value_or(QByteArray());
    m_job.reset(planned ? new ShipJob(std::move(*planned), this) : nullptr);
    if (m_job) {
        connect(m_job.get(), &Job::logged, this, &ShipSession::logged);
        connect(m_job.get(), &Job::progressed, this, &ShipSession::changed);
        connect(m_job.get(), &Job::ended, this, &ShipSession::changed);
        m_job->start();
        checkEngine();
    }
    emit jobReplaced();
    emit changed();
}

void ShipSession::cancel()
{
    if (m_job)
        m_job->cancel();
}

std::optional<Error> ShipSession::problem() const
{
    return m_job && !m_job->outcome() ? m_job->outcome().error() : m_startProblem;
}

void ShipSession::checkEngine()
{
    m_engineCheck.reset(new ChildProcess(docker::versionCommand(), this));
    connect(m_engineCheck.get(), &ChildProcess::finished, this, [this](const ProcessExit &exit) {
        m_engine = exit.succeeded() ? Result<>() : Failure(docker::explain(docker::Operation::Connect, exit));
        emit changed();
    });
}

ShipRequest ShipSession::request() const
{
    const Choices chosen = choices();
    return {.folder = m_workspace.project()->folder,
            .registry = chosen.pushes ? chosen.registry : QString(),
            .registryTag = chosen.tag,
            .baseImage = chosen.baseImage};
}

QString ShipSession::settingsKey(const char *name) const
{
    // A path cannot be a key, because QSettings reads its slashes as groups.
    return compose("ship/%1/%2", shortHash(m_workspace.project()->folder.toUtf8()), name);
}

} // namespace es
