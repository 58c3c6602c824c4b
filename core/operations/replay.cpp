#include "replay.h"

#include "targetfields.h"

#include "core/base/waiting.h"

namespace es {
namespace {

Result<> completeReplay(ReplayRequest &request, const FieldValues &given)
{
    Result<> opened = openWholeEpisode(request.file).and_then([&](const SharedEpisode &episode) {
        request.episode = episode;
        return checkReplayable(*episode);
    });
    if (!opened)
        return opened;
    if (given.contains("TARGET"))
        return chooseTarget(request, given["TARGET"].first());
    return chooseTarget(request, request.episode->header().target, NamedBy::File).and_then([&]() -> Result<> {
        const std::optional<Project> project = request.target.readProject();
        if (!request.target.traits().isUsersCode && !(project && project->needsTrust()))
            return {};
        return fail(
            ErrorCode::Usage,
            compose("The episode was played on %1, which a file alone may not start.", request.target.text()),
            "Name that target after the file if you trust it.");
    });
}

} // namespace

Fields fieldsOf(ReplayRequest &request)
{
    return Fields{textField("FILE", request.file, "An episode").required(),
                  targetField(request, "Where to play it; by default, where it was played")}
           + ignoreFields(request.ignored) + connectionFields(request)
           + Fields{rule(std::bind_front(completeReplay, std::ref(request)))};
}

Command commandFor(ReplayRequest request)
{
    ReplayRequest defaults;
    return commandOf("replay", fieldsOf(request), fieldsOf(defaults));
}

Result<SharedEpisode> openWholeEpisode(const QString &path)
{
    return Episode::open(path).and_then([](const SharedEpisode &episode) -> Result<SharedEpisode> {
        if (episode->flaw() && !episode->flaw()->isTornEnd)
            return Failure(episode->flaw()->error);
        return episode;
    });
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
