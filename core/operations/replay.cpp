#include "replay.h"

#include "targetfields.h"

#include "core/base/waiting.h"

namespace es {
namespace {

Result<> completeReplay(ReplayRequest &request, const FieldValues &given)
{
    ES_ASSIGN_OR_RETURN(request.episode, openWholeEpisode(request.file));
    ES_RETURN_IF_FAILED(checkReplayable(*request.episode));
    if (given.contains("TARGET"))
        return chooseTarget(request, given["TARGET"].first());
    ES_RETURN_IF_FAILED(chooseTarget(request, request.episode->header().target, NamedBy::File));
    const std::optional<Project> project = request.target.readProject();
    if (!request.target.traits().isUsersCode && !(project && project->needsTrust()))
        return {};
    return fail(
        ErrorCode::Usage,
        compose("The episode was played on %1, which a file alone may not start.", request.target.text()),
        "Name that target after the file if you trust it.");
}

} // namespace

Fields fieldsOf(ReplayRequest &request)
{
    return Fields{textField("FILE", request.file, "An episode").required(),
                  targetField(request, "Where to play it; by default, where it was played")}
           + ignoreFields(request.ignored) + connectionFields(request)
           + Fields{rule(std::bind_front(completeReplay, std::ref(request)))};
}

Result<SharedEpisode> openWholeEpisode(const QString &path)
{
    ES_ASSIGN_OR_RETURN(SharedEpisode episode, Episode::open(path));
    if (episode->flaw() && !episode->flaw()->isTornEnd)
        return Failure(episode->flaw()->error);
    return episode;
}

ReplayJob::ReplayJob(ReplayRequest request, QObject *parent) : Job(parent), m_request(std::move(request)) {}

Task<> ReplayJob::run()
{
    return m_target.use(RunPurpose::Scoring, stopToken(),
                        [this](const std::stop_token &stop) { return untilStopped(stop, replay()); });
}

Task<> ReplayJob::replay()
{
    const Owned<EnvClient> client = m_target.createClient(nullptr);
    ES_TRY(m_target.openSession(client.get()));
    const ReplayPlan plan{m_request.episode, m_request.episode->stepCount(), m_request.ignored};
    ES_AWAIT(Result<> outcome, replayEpisode(Recorder::create(*client, m_target.secrets()), plan));
    if (!outcome && outcome.error().code == ErrorCode::Mismatch)
        outcome.error().hint = "If that value may differ, leave it out with --ignore PATH.";
    co_return outcome;
}

} // namespace es
