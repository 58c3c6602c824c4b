#pragma once

#include "field.h"

#include "core/base/job.h"
#include "core/episode/episode.h"
#include "core/runner/runningtarget.h"
#include "core/tasks/taskref.h"

/// envctl show: what Play would show after a reset and some actions.

namespace es {

struct ShowRequest : TargetSpec
{
    static constexpr const char *verb = "show";

    Json reset = Json::object();
    Json query = {};
    std::optional<qint64> seed = {};
    TaskFilter tasks = {};
    QStringList actions = {};
    QString picturePath = {};
};

Fields fieldsOf(ShowRequest &request);

class ShowJob : public Job
{
public:
    explicit ShowJob(ShowRequest request, QObject *parent = nullptr);

    const RunningTarget &target() const { return m_target; }
    /// After a success: `goal`, `views`, `map` and `choices`, as docs/commands.md describes them.
    Json report() const;

private:
    Task<> run() override;
    Task<> play();
    Task<> savePicture();

    const ShowRequest m_request;
    RunningTarget m_target{m_request, this};
    SharedEpisode m_episode;
    QString m_taskText;
};

} // namespace es
