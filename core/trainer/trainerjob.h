#pragma once

#include "trainerfiles.h"

#include "core/base/job.h"
#include "core/runner/runningtarget.h"

namespace es {

struct TrainerPlan : TargetSpec
{
    /// Those of a model's run. Without a split, the job takes the environment's training split.
    Json parameters = {};
    QString folder = {};
    /// Replaces files that differ, without asking.
    bool overwrites = false;
    /// The command that serves the target. Unused for a target with a server of its own.
    QStringList serve = {};
};

/// Learns what a model is shown of the environment, and writes a training script that shows it the same.
class TrainerJob : public Job
{
public:
    explicit TrainerJob(TrainerPlan plan, QObject *parent = nullptr);

    const RunningTarget &target() const { return m_target; }
    /// After a success: such as "40 tasks of the split train".
    QString datasetText() const;

private:
    Task<> run() override;
    Task<> describe();
    Task<QString> findTrainingSplit();
    Task<> write();

    const TrainerPlan m_plan;
    RunningTarget m_target{m_plan, this};
    TrainerFiles m_files;
};

} // namespace es
