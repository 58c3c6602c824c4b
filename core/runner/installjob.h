#pragma once

#include "installplan.h"

#include "core/base/job.h"
#include "core/base/owned.h"

#include <QLockFile>

namespace es {

/// Carries out an InstallPlan. One that is cancelled or killed counts as not done.
class InstallJob : public Job
{
public:
    InstallJob(InstallPlan plan, QObject *parent);

    const InstallPlan &plan() const { return m_plan; }
    const QString &activity() const { return m_activity; }

protected:
    void run() override;
    void interrupt() override;

private:
    void runWay(std::size_t step, std::size_t way);
    Error explain(std::size_t step, const ProcessExit &exit) const;
    void finish(const Result<> &outcome);
    void setActivity(const QString &activity);

    const InstallPlan m_plan;
    QLockFile m_lock;
    QString m_activity;
    Owned<ChildProcess> m_process;
};

} // namespace es
