#pragma once

#include "field.h"

#include "core/eval/evaljob.h"
#include "core/eval/rolloutpush.h"
#include "core/eval/rollouts.h"

#include <QTemporaryDir>

/// envctl collect: plays episodes, writes them as rollouts, and perhaps pushes those to the Hub.

namespace es {

struct CollectRequest : TargetSpec
{
    Result<RunPlan> runPlan() const;

    /// With a `baseUrl`, this is only the environment's name in metadata.json.
    QString targetName = {};
    QString baseUrl = {};
    RolloutWriter::Options output = {};
    /// These four name a model as `openenv collect` does.
    QString provider = "scripted";
    QString model = {};
    QString endpoint = {};
    std::optional<int> endpointPort = {};
    /// With the defaults of `openenv collect`, but for its 200 tokens, in which no model can reason.
    Json parameters{{"episodes", 10}, {"max_steps", 9}, {"temperature", 0.2}, {"read_states", false}};
    bool isPreview = false;
    /// Without the id of a dataset, nothing is pushed.
    RolloutPush push = {};
};

Fields fieldsOf(CollectRequest &request);
Command commandFor(CollectRequest request);

class CollectJob : public Job
{
    Q_OBJECT

public:
    /// `plan` is the request's runPlan().
    CollectJob(CollectRequest request, RunPlan plan, QObject *parent = nullptr);

    /// Null until the folder has been read.
    const EvalJob *playing() const { return m_playing ? &*m_playing : nullptr; }
    const std::optional<PushedDataset> &pushed() const { return m_pushed; }

signals:
    /// The last episode is written, however the run has ended.
    void collected(const es::RolloutWriter::Tally &tally);

private:
    Task<> run() override;
    Task<> collect();
    Result<> begin();
    Result<> write(const std::vector<qint64> &episodes);

    const CollectRequest m_request;
    RunPlan m_plan;
    std::shared_ptr<RolloutWriter> m_writer;
    /// The run itself is only scratch.
    std::shared_ptr<QTemporaryDir> m_runFolder;
    std::optional<EvalJob> m_playing;
    std::optional<PushedDataset> m_pushed;
};

} // namespace es
