#pragma once

#include "workspace.h"

#include "core/doctor/doctorjob.h"

namespace es {

/// What this machine has and lacks, with the choices that the user made in the studio.
class DoctorSession : public QObject
{
    Q_OBJECT

public:
    DoctorSession(Workspace &workspace, QObject *parent);

    /// Does nothing the second time. Neither the keychain nor the Hub is asked.
    void examineOnce();
    /// Also tries the token on the Hub.
    void examineAgain();

    /// Every need, examined or not.
    const std::vector<Diagnosis> &diagnoses() const { return m_job->diagnoses(); }

signals:
    void changed();

private:
    void examine(bool asksHub);

    Workspace &m_workspace;
    Owned<DoctorJob> m_job;
};

} // namespace es
