#include "shipmodel.h"

#include "core/base/waiting.h"

#include <QPointer>

namespace es {

ShipModel::ShipModel(TestEpisodes &tests) : m_openTarget(tests.openTarget())
{
    // Long enough that a name is not looked up on the Hub letter by letter.
    m_previewDelay.setInterval(std::chrono::milliseconds(350));
    connect(&m_openTarget, &OpenTarget::opened, this, &ShipModel::followProject);
    // A save that breaks the start is never followed by a reload.
    connect(&m_openTarget, &OpenTarget::saved, this, &ShipModel::followProject);
    connect(&m_openTarget, &OpenTarget::reloaded, this, &ShipModel::followProject);
    connect(&tests, &TestEpisodes::accepted, this, &ShipModel::followProject);
    connect(&m_openTarget, &OpenTarget::closing, this, &ShipModel::dropRequests);
    connect(&m_openTarget, &OpenTarget::projectChanged, this, [this] {
        if (!m_openTarget.project())
            dropRequests();
    });
    connect(&m_openTarget.user().account, &HubAccount::changed, this, [this] {
        m_startProblem.reset();
        planSoon();
        emit changed();
    });
}

bool ShipModel::isOpen(const QString &folder) const
{
    return m_openTarget.project() && m_openTarget.project()->folder == folder;
}

void ShipModel::followProject()
{
    m_startProblem.reset();
    const auto &project = m_openTarget.project();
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

ShipChoices ShipModel::choices() const
{
    return ShipChoices::load(m_openTarget.user().settings, m_openTarget.project()->folder);
}

void ShipModel::setChoices(const ShipChoices &choices)
{
    choices.save(m_openTarget.user().settings, m_openTarget.project()->folder);
    m_startProblem.reset();
    planSoon();
    emit changed();
}

void ShipModel::readSecrets(const std::function<void(const Variables &)> &done)
{
    const QString folder = m_openTarget.project()->folder;
    m_openTarget.user().choices.readSecrets(
        folder,
        [self = QPointer(this), folder, done](const Variables &secrets) {
            if (!self || !self->isOpen(folder))
                return;
            self->m_secrets = secrets;
            done(secrets);
        },
        ProjectChoices::Use::Space);
}

void ShipModel::setSecrets(const Variables &secrets)
{
    m_secrets = secrets;
    m_openTarget.user().choices.setSecrets(
        m_openTarget.project()->folder, secrets,
        [self = QPointer(this)](const Result<> &stored) {
            if (!self || stored || self->isBusy())
                return;
            self->m_startProblem = Error{ErrorCode::Usage, stored.error().message};
            emit self->changed();
        },
        ProjectChoices::Use::Space);
    planSoon();
}

Command ShipModel::command() const
{
    return commandFor(choices().request(m_openTarget.project()->folder, m_secrets));
}

void ShipModel::setPreviewing(bool isOn)
{
    m_isPreviewing = isOn;
    if (!isOn)
        return;
    // An earlier failure may have been the network's.
    if (m_openTarget.project() && choices().destination == Destination::Space)
        m_openTarget.user().account.identify();
    preview();
}

void ShipModel::planSoon()
{
    if (m_isPreviewing)
        m_previewDelay.start();
}

void ShipModel::preview()
{
    m_previewDelay.stop();
    if (!m_openTarget.project() || isBusy())
        return;
    m_planning.start(prepareRequest(), [this](Result<ShipRequest> prepared) {
        if (isBusy())
            return;
        ShipRequest &request = *prepared;
        // The Hub limits how often it tells who the user is, so the account asks for all plans.
        if (request.destination == Destination::Space && !request.user) {
            if (!m_openTarget.user().account.problem())
                m_openTarget.user().account.identify();
            request.hub.token.clear();
        }
        request.isDryRun = true;
        m_preview.reset(new ShipJob(std::move(request), {}, this));
        connect(m_preview.get(), &Job::ended, this, &ShipModel::planChanged);
        m_preview->start();
    });
}

ShipRequest ShipModel::requestWith(const Variables &spaceSecrets) const
{
    const QString &folder = m_openTarget.project()->folder;
    ShipRequest request = choices().request(folder, spaceSecrets);
    request.local.python = m_openTarget.host().pythonFor(folder);
    for (const QString &name : m_openTarget.user().choices.secretNames(folder))
        request.localSecrets.insert(name, m_openTarget.host().variables().value(name));
    return request;
}

Task<ShipRequest> ShipModel::prepareRequest()
{
    if (choices().destination != Destination::Space)
        co_return requestWith({});
    ES_TRY(m_openTarget.user().account.loaded());
    ES_TRY_VALUE(const Variables secrets,
                 awaitCallback<Variables>([this](const Callback<Variables> &done) { readSecrets(done); }));
    ShipRequest request = requestWith(secrets);
    request.hub = m_openTarget.user().account.access();
    request.user = m_openTarget.user().account.user();
    co_return request;
}

Task<ShipRequest> ShipModel::prepareToStart()
{
    m_wait = Wait::Project;
    // Check would install or build in the same place.
    if (choices().verifies)
        ES_TRY(m_openTarget.untilStarted());
    if (!m_openTarget.project())
        co_return cancelled();
    m_wait = Wait::Keychain;
    ES_RETURN(prepareRequest());
}

void ShipModel::stopWaiting()
{
    m_starting.drop();
    m_wait = Wait::Nothing;
}

void ShipModel::dropRequests()
{
    stopWaiting();
    m_planning.drop();
}

bool ShipModel::needsRegistry() const
{
    return m_openTarget.project() && choices().destination == Destination::Registry
           && choices().registry.trimmed().isEmpty();
}

bool ShipModel::needsSignIn() const
{
    const HubAccount &account = m_openTarget.user().account;
    return m_openTarget.project() && choices().destination == Destination::Space && account.isLoaded()
           && account.access().token.isEmpty();
}

void ShipModel::start()
{
    if (isBusy() || !m_openTarget.project())
        return;
    if (needsRegistry()) {
        stopWaiting();
        m_startProblem = Error{ErrorCode::Usage, "Name the registry to push to.",
                               "Or choose Local image to keep it on this machine."};
    } else {
        m_starting.start(prepareToStart(), [this](const Result<ShipRequest> &request) {
            m_wait = Wait::Nothing;
            request ? startJob(*request) : emit changed();
        });
    }
    emit changed();
}

void ShipModel::buildForPlay()
{
    if (isBusy() || !m_openTarget.project())
        return;
    stopWaiting();
    ShipChoices chosen = choices();
    chosen.destination = Destination::LocalImage;
    chosen.verifies = false;
    const QString folder = m_openTarget.project()->folder;
    startJob(chosen.request(folder, {}));
    connect(
        m_job.get(), &Job::ended, this,
        [this, folder] {
            if (m_job && !isBusy() && m_job->outcome() && isOpen(folder))
                emit imageBuilt(m_job->plan()->image);
        },
        Qt::QueuedConnection);
}

void ShipModel::startJob(const ShipRequest &request)
{
    m_startProblem.reset();
    m_outdatedCheck.cancel();
    m_outdated = false;
    m_previewDelay.stop();
    m_preview.reset();
    m_job.reset(new ShipJob(request,
                            {m_openTarget.play().episode(), m_openTarget.replaysAfterSave(),
                             m_openTarget.host().variables(), *m_openTarget.secrets(),
                             m_openTarget.status() != OpenTarget::Status::Untrusted},
                            this));
    connect(m_job.get(), &Job::logged, this, &ShipModel::logged);
    connect(m_job.get(), &ShipJob::planned, this, &ShipModel::planChanged);
    connect(m_job.get(), &ShipJob::checked, this, [this] { emit checked(*m_job->checkReport()); });
    connect(m_job.get(), &Job::progressed, this, &ShipModel::changed);
    connect(m_job.get(), &Job::progressed, this, &ShipModel::dropOutdatedQuestion, Qt::QueuedConnection);
    connect(m_job.get(), &Job::ended, this, &ShipModel::followEnd);
    // One click must not be enough to expose a Space, or to overwrite one by mistaking its name.
    m_job->askAboutAllRisks();
    m_job->start();
    checkEngine();
    emit jobReplaced();
    emit changed();
}

void ShipModel::dropOutdatedQuestion()
{
    if (!m_outdated || !m_job || m_job->question().isEmpty())
        return;
    m_startProblem =
        Error{ErrorCode::Usage, "The project has changed, so the shipment that was waiting is dropped.",
              "Ship again to send it as it is now."};
    m_job->cancel();
}

void ShipModel::followEnd()
{
    QStringList ours = m_job->createdSpaces();
    if (const std::optional<SpaceInfo> &space = m_job->shipped().space)
        ours.append(space->id);
    if (!ours.isEmpty()) {
        ShipChoices chosen = ShipChoices::load(m_openTarget.user().settings, m_job->request().folder);
        chosen.familiarSpaces.append(ours);
        chosen.familiarSpaces.removeDuplicates();
        chosen.save(m_openTarget.user().settings, m_job->request().folder);
    }
    planSoon();
    emit changed();
}

void ShipModel::approve()
{
    if (m_job)
        m_job->answer(true);
}

void ShipModel::cancel()
{
    stopWaiting();
    if (m_job)
        m_job->cancel();
    emit changed();
}

std::optional<Error> ShipModel::problem() const
{
    return m_startProblem || !m_job || m_job->outcome() ? m_startProblem : m_job->outcome().error();
}

void ShipModel::checkEngine()
{
    m_probing.start(m_engineCheck.probe(), [this](const Result<> &found) {
        m_engine = found;
        emit changed();
    });
}

} // namespace es
