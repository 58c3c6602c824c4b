#include "doctormodel.h"

namespace es {

DoctorModel::DoctorModel(OpenTarget &openTarget)
    : m_openTarget(openTarget), m_job(new DoctorJob(allRequirements(), {.hub = {}}, this))
{
    connect(&openTarget.user().account, &HubAccount::changed, this,
            [this, token = openTarget.user().account.access().token]() mutable {
                const QString &now = m_openTarget.user().account.access().token;
                if (std::exchange(token, now) != now && m_job->state() != Job::State::Waiting)
                    probe(false);
            });
}

void DoctorModel::probeOnce()
{
    if (m_job->state() == Job::State::Waiting)
        probe(false);
}

void DoctorModel::probeAgain()
{
    m_readingToken.start(account().loaded(), [this](const Result<> &) { probe(true); });
}

void DoctorModel::probe(bool asksHub)
{
    m_job.reset(new DoctorJob(allRequirements(),
                              {.python = m_openTarget.host().python(),
                               .hub = account().access(),
                               .asksHub = asksHub,
                               .hasStoredToken = !account().isLoaded()},
                              this));
    connect(m_job.get(), &Job::progressed, this, &DoctorModel::changed);
    m_job->start();
    emit changed();
}

} // namespace es
