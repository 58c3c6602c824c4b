#pragma once

#include "rolloutpush.h"
#include "rollouts.h"

#include "core/base/job.h"

#include <stop_token>

namespace es {

/// Writes a run's episodes as rollouts, and perhaps pushes them to the Hub.
class ExportJob : public Job
{
public:
    struct Request
    {
        RolloutWriter::Options output = {};
        BuiltIns builtIns = {};
        /// Without an id, nothing is pushed.
        DatasetPush dataset = {};
        HubAccess hub = {};
    };

    /// Copies the run as it is now.
    ExportJob(const EvalRun &run, Request request, QObject *parent);

    /// What was written, and where it went.
    const QString &summary() const { return m_summary; }

protected:
    Task<> run() override;

private:
    const std::shared_ptr<const EvalRun> m_run;
    const Request m_request;
    QString m_summary;
};

} // namespace es
