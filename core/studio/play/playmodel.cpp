#include "playmodel.h"

#include "core/base/text.h"
#include "core/episode/library.h"
#include "core/shapes/pageactions.h"
#include "core/shapes/suggestions.h"

namespace es {

PlayModel::PlayModel(Settings &settings, Timeline &timeline, QString episodeFolder)
    : m_settings(settings), m_timeline(timeline), m_episodeFolder(std::move(episodeFolder))
{
    connect(&timeline, &Timeline::episodeReplaced, this, &PlayModel::statusChanged);
}

void PlayModel::attach(Owned<EnvClient> client, EpisodeHeader identity, std::shared_ptr<Secrets> secrets,
                       std::optional<Resume> resume)
{
    m_replaying.drop();
    m_waiting.clear();
    m_lastTurn = {};
    m_replay = std::move(resume);
    m_identity = std::move(identity);
    m_secrets = std::move(secrets);
    m_client = std::move(client);
    m_recorder = Recorder::create(*m_client, m_secrets, std::bind_front(&PlayModel::newEpisode, this));
    m_status = Status::Connecting;
    m_problem.reset();
    connect(m_client.get(), &EnvClient::lost, this, &PlayModel::abandon);
    connect(m_client.get(), &EnvClient::wired, this, [this](const WireMessage &message) {
        emit wired({message.isSent, m_secrets->scrubbed(message.label), m_secrets->scrubbed(message.text),
                    message.size});
    });
    m_client->askForDrawings();
    m_client->open(std::bind_front(&PlayModel::onOpened, this));
    emit statusChanged();
}

void PlayModel::detach()
{
    // Without the recorder, release() publishes nothing.
    m_recorder.reset();
    release();
    m_status = Status::Detached;
    m_problem.reset();
    m_divergedReplay.reset();
    m_identity = {};
    m_actionSchema = m_resetSchema = m_querySchema = {};
    m_tools.clear();
    m_toolList = nullptr;
    m_query = Json::object();
    m_earlierActions.clear();
    m_playedByHand.reset();
    m_failedSteps.clear();
    m_raised.reset();
    m_episode = std::make_shared<Episode>();
    m_lastTurn = {};
    m_resetArguments = nullptr;
    m_task = {};
    show();
    emit described();
    emit played();
}

void PlayModel::hangUp()
{
    if (m_client)
        abandon({ErrorCode::Cancelled, "Disconnected.", "The session is free for another client."});
}

void PlayModel::suspend()
{
    release();
    m_status = Status::Connecting;
    m_problem.reset();
    emit statusChanged();
}

void PlayModel::setReplyTime(std::chrono::milliseconds time)
{
    if (m_client)
        m_client->setReplyTime(time);
}

void PlayModel::reset(std::optional<std::uint64_t> seed, Json arguments)
{
    if (seed || (description().takesSeed() && !hasMember(arguments, "seed")))
        arguments["seed"] = seed.value_or(newSeed());
    for (const std::string &flag : pictureFlagsOf(description().schemas)) {
        if (!hasMember(arguments, flag))
            arguments[flag] = true;
    }
    const auto isGiven = [&](const auto &argument) {
        return member(arguments, argument.first) == argument.second;
    };
    const bool isOfTask = m_task.reset.is_object() && std::ranges::all_of(membersOf(m_task.reset), isGiven);
    // A parameter of the same name would win over the task's argument.
    const Json selecting = isOfTask ? m_task.reset : Json();
    for (const auto &argument : membersOf(selecting))
        m_query.erase(argument.first);
    Waiting request{{Request::Kind::Reset, std::move(arguments), m_query}};
    if (isOfTask)
        request.note["task"] = m_task.label();
    enqueue(std::move(request));
}

void PlayModel::lendClient(const std::function<Task<>(EnvClient *)> &work, const Callback<> &done)
{
    m_lastTurn = {};
    m_replaying.start(work(m_client.get()), [this, done](const Result<> &outcome) {
        emit statusChanged();
        done(outcome);
    });
    emit statusChanged();
}

void PlayModel::step(Json action, Json note)
{
    enqueue({{Request::Kind::Step, std::move(action), m_query}, std::move(note)});
}

bool PlayModel::canStep() const
{
    return m_status == Status::Live && !m_replay && isOnShow() && m_lastTurn.exists() && !m_lastTurn.done();
}

std::optional<Error> PlayModel::problemOf(Request::Kind kind) const
{
    return m_status == Status::Live && m_refused.kind == kind ? m_problem : std::nullopt;
}

std::optional<PlayModel::Resume> PlayModel::lastPlayed(bool isAskedFor) const
{
    if (!m_playedByHand)
        return std::nullopt;
    return Resume{m_playedByHand, m_playedByHand->stepCount(), isAskedFor};
}

Json PlayModel::resetForAnyTask() const
{
    Json arguments = unseededReset();
    for (const auto &[name, value] : membersOf(m_task.reset)) {
        if (member(arguments, name) == value)
            arguments.erase(name);
    }
    return arguments;
}

Json PlayModel::unseededReset() const
{
    Json reset = m_resetArguments.is_object() ? m_resetArguments : Json::object();
    reset.erase("seed");
    return reset;
}

void PlayModel::onOpened(const Result<Description> &description)
{
    if (!description)
        return abandon(description.error());
    m_identity.description = *description;
    // A server's own name says more than its port.
    if (const QString name = description->ownName(); m_identity.target.contains("://") && !name.isEmpty())
        m_identity.title = shortened(name, 60);
    m_client->listTools(*description, [this](const Result<Json> &tools) {
        // A failure has ended the session, which abandon() hears of.
        if (tools)
            goLive(*tools);
    });
}

void PlayModel::goLive(const Json &toolList)
{
    const Json &schemas = description().schemas;
    m_actionSchema = SchemaDocument::compileOrOpen(member(schemas, "action"));
    Json resetSchema = member(schemas, "reset");
    // reset() turns these flags on, so the form must show that as their default.
    for (const std::string &flag : pictureFlagsOf(schemas))
        resetSchema["properties"][flag]["default"] = true;
    m_resetSchema = SchemaDocument::compileOrOpen(resetSchema);
    m_querySchema = SchemaDocument::compileOrOpen(member(schemas, "query"));
    m_secrets->learnFields(schemas);
    m_secrets->learnFields(toolList);
    m_tools.clear();
    m_toolList = toolList;
    for (const Json &tool : toolList) {
        m_tools.push_back(
            {textOf(member(tool, "name")), textOf(member(tool, "description")), argumentsOf(tool)});
    }
    m_status = Status::Live;
    emit described();
    if (m_replay)
        branch(*m_replay);
    else
        reset(std::nullopt);
}

SharedEpisode PlayModel::newEpisode()
{
    m_identity.started = QDateTime::currentDateTime();
    auto episode = std::make_shared<Episode>(m_identity);
    if (m_replay && m_replay->isAskedFor && m_replay->lastTurn > 0)
        episode->saveWithNextTurn(EpisodeLibrary::newPath(m_episodeFolder, m_identity));
    return episode;
}

void PlayModel::enqueue(Waiting request)
{
    if (m_status != Status::Live || m_replay || m_replaying.isRunning())
        return;
    m_problem.reset();
    // A key that was bound in an earlier run holds only the placeholder.
    for (const QString &name : Secrets::namesIn(dumpJson(request.data))) {
        if (!m_secrets->has(name)) {
            m_refused = request;
            m_problem = Error{ErrorCode::Usage, compose("The secret %1 is not known in this run.", name),
                              "Enter it in the form."};
            return emit statusChanged();
        }
    }
    m_waiting.push_back(std::move(request));
    if (m_waiting.size() == 1)
        sendNext();
}

void PlayModel::sendNext()
{
    const auto isStep = [this] {
        return !m_waiting.empty() && m_waiting.front().kind == Request::Kind::Step;
    };
    while (isStep() && !canStep())
        m_waiting.pop_front();
    if (isStep()) {
        constexpr std::size_t remembered = 50;
        const Json action = m_secrets->conceal(m_waiting.front().data);
        std::erase(m_earlierActions, action);
        m_earlierActions.push_front(action);
        m_earlierActions.resize(std::min(m_earlierActions.size(), remembered));
        // Also if its file was deleted, since playing on must not write into nothing.
        if (!EpisodeLibrary::isKept(m_episode->path()))
            m_episode->saveWithNextTurn(EpisodeLibrary::newPath(m_episodeFolder, m_episode->header()));
    }
    m_slowTurn.start();
    if (!m_waiting.empty()) {
        emit turnBegan();
        m_recorder->play(m_waiting.front(), std::bind_front(&PlayModel::onPlayed, this),
                         m_waiting.front().note);
    }
    emit statusChanged();
}

void PlayModel::noteSlowTurn()
{
    if (isBusy())
        emit statusChanged();
}

void PlayModel::onPlayed(const Result<Turn> &turn)
{
    if (!turn) {
        if (turn.error().code != ErrorCode::Refused)
            return abandon(turn.error());
        m_refused = m_waiting.front();
        if (m_refused.kind == Request::Kind::Step)
            m_failedSteps.push_back({m_episode->turnCount() - 1, m_secrets->conceal(m_waiting.front().data),
                                     turn.error().message});
        m_raised.reset();
        if (m_refused.kind == Request::Kind::Step && turn.error().origin == Error::Origin::Environment)
            m_raised = m_waiting.front();
        // The queued actions assumed that this request would succeed.
        m_waiting.clear();
        m_problem = turn.error();
        return emit statusChanged();
    }
    m_problem.reset();
    m_raised.reset();
    m_divergedReplay.reset();
    m_replayedSteps.reset();
    m_playedByHand = m_recorder->episode();
    takeTurn(*turn);
    publish(*turn);
    m_waiting.pop_front();
    sendNext();
}

void PlayModel::branch(Resume resume)
{
    m_replay = std::move(resume);
    m_replayGoesOn = true;
    m_problem.reset();
    m_divergedReplay.reset();
    m_divergence.reset();
    m_replayedSteps.reset();
    Preferences preferences(m_settings);
    preferences.setEnvironment(m_replay->episode->header());
    IgnoreRules ignored = preferences.ignored();
    ignored.paths += m_ignored;
    emit statusChanged();
    emit turnBegan();
    m_sincePublished.start();
    const auto show = [this](const Turn &turn) {
        constexpr qint64 frameMilliseconds = 50;
        takeTurn(turn);
        m_query = m_secrets->reveal(turn.query);
        // After a save, a quick replay takes the old episode's place in one go.
        if ((turn.step == 0 && m_replay->isAskedFor) || m_sincePublished.hasExpired(frameMilliseconds))
            publish(turn);
        return m_replayGoesOn;
    };
    const ReplayPlan plan{m_replay->episode, m_replay->lastTurn, ignored, false,
                          [this](const Divergence &first) { m_divergence = first; }};
    m_replaying.start(replayEpisode(m_recorder, plan, show), std::bind_front(&PlayModel::onReplayed, this));
}

void PlayModel::onReplayed(const Result<> &outcome)
{
    if (!outcome
        && (outcome.error().code == ErrorCode::Disconnected || outcome.error().code == ErrorCode::TimedOut
            || outcome.error().code == ErrorCode::Unavailable
            || outcome.error().code == ErrorCode::PermissionDenied))
        return abandon(outcome.error());
    const Resume resume = *std::exchange(m_replay, std::nullopt);
    if (!outcome)
        m_divergedReplay = DivergedReplay{outcome.error(), resume.episode, m_divergence};
    if (!resume.isAskedFor)
        m_replayedSteps = static_cast<int>(std::max<qint64>(0, m_lastTurn.step));
    if (resume.isAskedFor && m_recorder->episode())
        m_playedByHand = m_recorder->episode();
    publish(m_lastTurn);
    emit statusChanged();
    if (resume.isAskedFor)
        m_raised.reset();
    // The step that raised is sent again, or the save would seem to have fixed it. A replay that differs
    // is left as it is, so that it can be compared.
    if (m_raised && outcome && canStep())
        enqueue(*m_raised);
}

void PlayModel::acceptReplay()
{
    if (!m_divergedReplay)
        return;
    m_playedByHand = m_episode;
    m_divergedReplay.reset();
    emit statusChanged();
}

void PlayModel::takeTurn(const Turn &turn)
{
    m_lastTurn = turn;
    if (turn.step == 0)
        m_resetArguments = turn.input;
    emit turnTaken(static_cast<int>(turn.step));
}

void PlayModel::publish(const Turn &latest)
{
    m_sincePublished.start();
    if (const SharedEpisode &recorded = m_recorder->episode(); recorded && recorded != m_episode) {
        m_episode = recorded;
        m_failedSteps.clear();
        m_timeline.show(m_episode, Timeline::Source::Live, latest);
    } else if (isOnShow()) {
        m_timeline.extend(latest);
    }
    emit played();
}

void PlayModel::release()
{
    // The last step may have been answered, with only its state still to come.
    if (m_recorder)
        publish({});
    m_replaying.drop();
    m_recorder.reset();
    m_client.reset();
    m_waiting.clear();
    m_replay.reset();
    m_replayedSteps.reset();
}

void PlayModel::abandon(const Error &error)
{
    release();
    m_status = Status::Lost;
    m_problem = m_secrets->scrubbed(error);
    emit statusChanged();
}

} // namespace es
