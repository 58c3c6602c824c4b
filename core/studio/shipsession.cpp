#include "shipsession.h"

#include <QPointer>

namespace es {

ShipSession::ShipSession(Workspace &workspace, QObject *parent) : QObject(parent), m_workspace(workspace)
{
    // Long enough that a name is not looked up on the Hub letter by letter.
    m_previewDelay.setInterval(std::chrono::milliseconds(350));
    m_previewDelay.setSingleShot(true);
    m_previewDelay.callOnTimeout(this, &ShipSession::preview);
    connect(&workspace, &Workspace::opened, this, &ShipSession::followProject);
    connect(&workspace, &Workspace::reloaded, this, &ShipSession::followProject);
    connect(&workspace.kept(), &KeptChecks::accepted, this, &ShipSession::followProject);
    connect(&workspace, &Workspace::closing, this, [this] { m_wait = Wait::Nothing; });
    connect(&workspace, &Workspace::changed, this, [this] {
        if (m_wait == Wait::Project && !m_workspace.host().isStarting())
            start();
    });
    connect(&workspace.account(), &HubAccount::changed, this, [this] {
        m_startProblem.reset();
        planSoon();
        emit changed();
    });
}

bool ShipSession::isOpen(const QString &folder) const
{
    return m_workspace.project() && m_workspace.project()->folder == folder;
}

void ShipSession::followProject()
{
    m_startProblem.reset();
    const auto &project = m_workspace.project();
    if (project && std::exchange(m_lastProject, project->folder) != project->folder) {
        m_secrets.clear();
        m_preview.reset();
        if (m_job && !isBusy()) {
            m_job.reset();
            emit jobReplaced();
        }
        emit planChanged();
    } else if (project && m_job && m_job->plan() && m_job->request().folder == project->folder) {
        m_outdatedCheck.run(
            true,
            [request = m_job->request()] { return ShipPlan::make(request).map(&ShipPlan::fingerprint); },
            [this, shipped = m_job->plan()->fingerprint()](const Result<QByteArray> &now) {
                m_outdated = now != shipped;
                dropOutdatedQuestion();
                emit changed();
            });
    }
    planSoon();
    emit changed();
}

ShipChoices ShipSession::choices() const
{
    return ShipChoices::load(m_workspace.settings(), m_workspace.project()->folder);
}

void ShipSession::setChoices(const ShipChoices &choices)
{
    choices.save(m_workspace.settings(), m_workspace.project()->folder);
    m_startProblem.reset();
    planSoon();
    emit changed();
}

void ShipSession::readSecrets(const std::function<void(const Variables &)> &done)
{
    const QString folder = m_workspace.project()->folder;
    m_workspace.choices().readSecrets(
        folder,
        [self = QPointer(this), folder, done](const Variables &secrets) {
            if (!self || !self->isOpen(folder))
                return;
            self->m_secrets = secrets;
            done(secrets);
        },
        ProjectChoices::Use::Space);
}

void ShipSession::setSecrets(const Variables &secrets)
{
    m_secrets = secrets;
    m_workspace.choices().setSecrets(
        m_workspace.project()->folder, secrets,
        [self = QPointer(this)](const Result<> &stored) {
            if (!self || stored || self->isBusy())
                return;
            self->m_startProblem = Error{ErrorCode::Usage, stored.error().message};
            emit self->changed();
        },
        ProjectChoices::Use::Space);
    planSoon();
}

Command ShipSession::command() const
{
    return choices().request(m_workspace.project()->folder, m_secrets).command();
}

void ShipSession::setPreviewing(bool isOn)
{
    m_isPreviewing = isOn;
    if (!isOn)
        return;
    // An earlier failure may have been the network's.
    if (m_workspace.project() && choices().destination == Destination::Space)
        m_workspace.account().identify();
    preview();
}

void ShipSession::planSoon()
{
    if (m_isPreviewing)
        m_previewDelay.start();
}

void ShipSession::preview()
{
    m_previewDelay.stop();
    if (!m_workspace.project() || isBusy())
        return;
    prepareRequest([this](ShipRequest request) {
        if (isBusy())
            return;
        // The Hub limits how often it tells who the user is, so the account asks for all plans.
        if (request.destination == Destination::Space && !request.user) {
            if (!m_workspace.account().problem())
                m_workspace.account().identify();
            request.hub.token.clear();
        }
        request.isDryRun = true;
        m_preview.reset(new ShipJob(std::move(request), {}, this));
        connect(m_preview.get(), &Job::ended, this, &ShipSession::planChanged);
        m_preview->start();
    });
}

ShipRequest ShipSession::requestWith(const Variables &spaceSecrets) const
{
    const QString &folder = m_workspace.project()->folder;
    ShipRequest request = choices().request(folder, spaceSecrets);
    for (const QString &name : m_workspace.choices().secretNames(folder))
        request.localSecrets.insert(name, m_workspace.host().variables().value(name));
    return request;
}

void ShipSession::prepareRequest(const std::function<void(ShipRequest)> &done)
{
    if (choices().destination != Destination::Space)
        return done(requestWith({}));
    m_workspace.account().load(this, [this, done, folder = m_workspace.project()->folder] {
        // Another project may have been opened while the keychain waited to be unlocked.
        if (!isOpen(folder))
            return;
        readSecrets([this, done](const Variables &secrets) {
            ShipRequest request = requestWith(secrets);
            request.hub = m_workspace.account().access();
            request.user = m_workspace.account().user();
            done(std::move(request));
        });
    });
}

bool ShipSession::needsRegistry() const
{
    return m_workspace.project() && choices().destination == Destination::Registry
           && choices().registry.trimmed().isEmpty();
}

bool ShipSession::needsSignIn() const
{
    const HubAccount &account = m_workspace.account();
    return m_workspace.project() && choices().destination == Destination::Space && account.isLoaded()
           && account.access().token.isEmpty();
}

void ShipSession::start()
{
    if (isBusy() || !m_workspace.project())
        return;
    if (needsRegistry()) {
        m_wait = Wait::Nothing;
        m_startProblem = Error{ErrorCode::Usage, "Name the registry to push to.",
                               "Or choose Local image to keep it on this machine."};
    } else if (m_workspace.host().isStarting() && choices().verifies) {
        // Check would install or build in the same place.
        m_wait = Wait::Project;
    } else {
        m_wait = Wait::Keychain;
        prepareRequest([this](const ShipRequest &request) {
            if (m_wait == Wait::Keychain)
                startJob(request);
        });
    }
    emit changed();
}

void ShipSession::startJob(const ShipRequest &request)
{
    m_wait = Wait::Nothing;
    m_startProblem.reset();
    m_outdatedCheck.cancel();
    m_outdated = false;
    m_previewDelay.stop();
    m_preview.reset();
    m_job.reset(new ShipJob(request,
                            {m_workspace.play().episode(), m_workspace.replaysAfterSave(),
                             m_workspace.host().variables(), *m_workspace.secrets(),
                             m_workspace.host().pythonFor(request.folder),
                             m_workspace.status() != Workspace::Status::Untrusted},
                            this));
    connect(m_job.get(), &Job::logged, this, &ShipSession::logged);
    connect(m_job.get(), &ShipJob::planned, this, &ShipSession::planChanged);
    connect(m_job.get(), &ShipJob::checked, this, [this] { emit checked(*m_job->checkReport()); });
    connect(m_job.get(), &Job::progressed, this, &ShipSession::changed);
    connect(m_job.get(), &Job::progressed, this, &ShipSession::dropOutdatedQuestion, Qt::QueuedConnection);
    connect(m_job.get(), &Job::ended, this, &ShipSession::followEnd);
    // One click must not be enough to expose a Space, or to overwrite one by mistaking its name.
    m_job->setAsking(ShipJob::Asking::AboutAllRisks);
    m_job->start();
    checkEngine();
    emit jobReplaced();
    emit changed();
}

void ShipSession::dropOutdatedQuestion()
{
    if (!m_outdated || !m_job || m_job->question().isEmpty())
        return;
    m_startProblem =
        Error{ErrorCode::Usage, "The project has changed, so the shipment that was waiting is dropped.",
              "Ship again to send it as it is now."};
    m_job->cancel();
}

void ShipSession::followEnd()
{
    QStringList ours = m_job->createdSpaces();
    if (const std::optional<SpaceInfo> &space = m_job->shipped().space)
        ours.append(space->id);
    if (!ours.isEmpty()) {
        ShipChoices chosen = ShipChoices::load(m_workspace.settings(), m_job->request().folder);
        chosen.familiarSpaces.append(ours);
        chosen.familiarSpaces.removeDuplicates();
        chosen.save(m_workspace.settings(), m_job->request().folder);
    }
    planSoon();
    emit changed();
}

void ShipSession::approve()
{
    if (m_job)
        m_job->approve();
}

void ShipSession::cancel()
{
    if (std::exchange(m_wait, Wait::Nothing) != Wait::Nothing)
        emit changed();
    if (m_job)
        m_job->cancel();
}

std::optional<Error> ShipSession::problem() const
{
    return m_startProblem || !m_job || m_job->outcome() ? m_startProblem : m_job->outcome().error();
}

void ShipSession::checkEngine()
{
    m_engineCheck.probe([this](const Result<> &found) {
        m_engine = found;
        emit changed();
    });
}

} // namespace es
