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
    static constexpr const char *verb = "collect";
    Result<RunPlan> runPlan() const;

    /// With a `baseUrl`, this is only the environment's name in metadata.json.
    QString targetName = {};
    QString baseUrl = {};
    RolloutWriter::Options output = {};
    /// The next four members name a model as `openenv collect` does.
    QString provider = "scripted";
    QString model = {};
    QString endpoint = {};
    std::optional<int> endpointPort = {};
    /// The defaults of `openenv collect`, except its limit of 200 tokens, which leaves no room for reasoning.
    Json parameters{{"episodes", 10}, {"max_steps", 9}, {"temperature", 0.2}, {"read_states", false}};
    bool isPreview = false;
    /// Without the id of a dataset, nothing is pushed.
    RolloutPush push = {};
};

Fields fieldsOf(CollectRequest &request);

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
    /// Emitted after the last episode is written, however the run ended.
    void collected(const es::RolloutWriter::Tally &tally);

private:
    Task<> run() override;
    Task<> collect();
    Result<> begin();
    Result<> write(const std::vector<qint64> &episodes);

    const CollectRequest m_request;
    RunPlan m_plan;
    std::shared_ptr<RolloutWriter> m_writer;
    /// A temporary folder, since the run itself is not kept.
    std::shared_ptr<QTemporaryDir> m_runFolder;
    std::optional<EvalJob> m_playing;
    std::optional<PushedDataset> m_pushed;
};

} // namespace es
