#pragma once

#include "core/studio/target/opentarget.h"

#include "core/doctor/doctorjob.h"

namespace es {

/// What this machine has and lacks, with the choices that the user made in the studio.
class DoctorModel : public QObject
{
    Q_OBJECT

public:
    explicit DoctorModel(OpenTarget &openTarget);

    HubAccount &account() const { return m_openTarget.user().account; }

    /// Does nothing the second time. Neither the keychain nor the Hub is asked.
    void probeOnce();
    /// Also tries the token on the Hub.
    void probeAgain();

    /// One entry for every requirement, probed or not.
    const std::vector<Diagnosis> &diagnoses() const { return m_job->diagnoses(); }

signals:
    void changed();

private:
    void probe(bool asksHub);

    OpenTarget &m_openTarget;
    Owned<DoctorJob> m_job;
    TaskSlot m_readingToken{this};
};

} // namespace es
