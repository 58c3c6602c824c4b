#pragma once

#include "installplan.h"

#include "core/base/job.h"

namespace es {

/// Carries out an InstallPlan. An install that is cancelled or killed counts as not done.
class InstallJob : public Job
{
public:
    InstallJob(InstallPlan plan, QObject *parent);

    const InstallPlan &plan() const { return m_plan; }

protected:
    Task<> run() override;

private:
    /// Tries the step's alternative commands until one succeeds.
    Task<> runStep(std::size_t step);
    Error explain(std::size_t step, const ProcessExit &exit) const;

    const InstallPlan m_plan;
};

} // namespace es
