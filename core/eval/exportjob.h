#pragma once

#include "rolloutpush.h"
#include "rollouts.h"

#include "core/base/job.h"
#include "core/base/owned.h"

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
        /// The folder has the rollouts already, from a push that was refused.
        bool onlyPushes = false;
        HubAccess hub = {};
    };

    /// Takes the run as it is now.
    ExportJob(const EvalRun &run, Request request, QObject *parent);
    ~ExportJob() override { m_stop.request_stop(); }

    /// What was written, and where it went.
    const QString &summary() const { return m_summary; }

protected:
    void run() override;
    void interrupt() override;

private:
    void push();

    const std::shared_ptr<const EvalRun> m_run;
    const Request m_request;
    std::stop_source m_stop;
    Owned<HubClient> m_hub;
    QString m_summary;
};

} // namespace es
