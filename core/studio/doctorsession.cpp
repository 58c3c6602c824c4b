#include "doctorsession.h"

namespace es {

DoctorSession::DoctorSession(Workspace &workspace, QObject *parent)
    : QObject(parent), m_workspace(workspace), m_job(new DoctorJob(allNeeds(), {.hub = {}}, this))
{
    connect(&workspace.account(), &HubAccount::changed, this,
            [this, token = workspace.account().access().token]() mutable {
                const QString &now = m_workspace.account().access().token;
                if (std::exchange(token, now) != now && m_job->state() != Job::State::Waiting)
                    examine(false);
            });
}

void DoctorSession::examineOnce()
{
    if (m_job->state() == Job::State::Waiting)
        examine(false);
}

void DoctorSession::examineAgain()
{
    m_workspace.account().load(this, [this] { examine(true); });
}

void DoctorSession::examine(bool asksHub)
{
    const HubAccount &account = m_workspace.account();
    m_job.reset(new DoctorJob(allNeeds(),
                              {.python = m_workspace.host().python(),
                               .hub = account.access(),
                               .asksHub = asksHub,
                               .hasStoredToken = !account.isLoaded()},
                              this));
    connect(m_job.get(), &Job::progressed, this, &DoctorSession::changed);
    m_job->start();
    emit changed();
}

} // namespace es
