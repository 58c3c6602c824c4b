#include "policyplay.h"

#include "core/base/text.h"
#include "core/base/waiting.h"
#include "core/eval/fingerprint.h"

namespace es {

PolicyPlay::PolicyPlay(OpenTarget &openTarget, PolicyChoice &choice)
    : m_openTarget(openTarget), m_play(openTarget.play()), m_choice(choice)
{
    // Slow enough to follow by eye.
    m_pause.setInterval(std::chrono::milliseconds(120));
    const auto startFromScratch = [this] {
        forgetPolicy();
        m_prepared.reset();
        if (m_stage != Stage::Moving)
            rest();
    };
    connect(&choice, &PolicyChoice::changed, this, startFromScratch);
    connect(&m_play, &PlayModel::described, this, startFromScratch);
    connect(&m_play, &PlayModel::turnBegan, this, [this] {
        if (!m_isSending && m_stage != Stage::Moving)
            takeOver();
    });
    connect(&m_play, &PlayModel::statusChanged, this, &PolicyPlay::followPlay);
    connect(&openTarget, &OpenTarget::closing, this, &PolicyPlay::takeOver);
    m_play.timeline().setNextModelSource([this]() -> std::optional<NextModel> {
        if (!m_openTarget.target()
            || m_play.timeline().episode()->header().target != m_play.identity().target)
            return std::nullopt;
        return NextModel{m_choice.draft(), envSpec()};
    });
}

void PolicyPlay::start(bool goesOn)
{
    if (!canStart())
        return;
    Result<RunSettings> settings = RunSettings::fromParameters(m_choice.parameters());
    if (!settings)
        return rest(settings.error());
    m_goesOn = goesOn;
    if (m_openTarget.playsInPlace()) {
        m_stage = Stage::Moving;
        m_remark = "Moving the episode to a private copy of the project";
        if (const Result<> moving = m_openTarget.moveToPrivateCopy(); !moving)
            return rest(moving.error());
        m_moving.start(m_openTarget.untilSettled(), [this](const Result<> &) {
            rest();
            start(m_goesOn);
        });
        return emit changed();
    }
    m_stepsLeft = settings->maxSteps;
    m_stage = Stage::Choosing;
    m_problem.reset();
    emit changed();
    if (m_prepared)
        return choose();
    settings->policy.folder = m_choice.draft().folder;
    m_waiting.start(prepare(settings->policy), [this](const Result<PreparedPolicy> &prepared) {
        if (!prepared)
            return rest(prepared.error());
        m_prepared = *prepared;
        m_remark = prepared->warnings.join(' ');
        choose();
    });
}

EnvSpec PolicyPlay::envSpec() const
{
    return {m_openTarget.title(),
            m_play.description(),
            m_play.toolList(),
            {},
            m_play.lastTurn().observation(),
            RewardRules::of(*m_openTarget.target()).secretFields};
}

Task<PreparedPolicy> PolicyPlay::prepare(PolicySettings settings)
{
    ES_TRY_VALUE(settings, m_choice.withKey(settings));
    const auto make = [settings, envSpec = envSpec(), target = *m_openTarget.target(),
                       builtIns = m_openTarget.user().builtIns] {
        EnvSpec withLevel = envSpec;
        withLevel.level = levelIn(levelTextOf(target, builtIns));
        withLevel.levels = levelSetOf(target);
        return preparePolicy(settings, withLevel);
    };
    ES_RETURN(inBackground(make));
}

void PolicyPlay::choose()
{
    if (!m_play.canStep())
        return rest();
    if (!m_policy) {
        m_policy.reset(m_prepared->create().release());
        m_policy->setParent(this);
        connect(m_policy.get(), &Policy::logged, this, [this](const QString &line) {
            m_remark = shortened(m_play.secrets().scrubbed(line), 300);
            emit changed();
        });
    }
    m_stage = Stage::Choosing;
    showNewTurns();
    const auto ask = [this](const Callback<Policy::Choice> &done) {
        m_policy->choose(*m_play.lastTurn().result, done);
    };
    m_waiting.start(awaitCallback<Policy::Choice>(ask), std::bind_front(&PolicyPlay::onChosen, this));
}

void PolicyPlay::showNewTurns()
{
    if (std::exchange(m_episode, m_play.episode()) != m_episode)
        m_turnsSeen = 0;
    for (; m_turnsSeen < m_episode->turnCount(); ++m_turnsSeen) {
        const Turn turn = m_turnsSeen == m_episode->stepCount() ? m_play.lastTurn()
                                                                : m_episode->turnWithoutState(m_turnsSeen);
        const Json &seed = member(turn.input, "seed");
        if (m_turnsSeen == 0)
            m_policy->begin({.seed = seed.is_number_integer() ? seed.get<std::uint64_t>() : newSeed(),
                             .reset = turn.input},
                            *turn.result);
        else
            m_policy->observe(turn.input, *turn.result);
    }
}

void PolicyPlay::onChosen(const Result<Policy::Choice> &choice)
{
    if (!choice || !*choice) {
        Error ending =
            choice ? Error{ErrorCode::Cancelled, "The policy has no more actions."} : choice.error();
        if (const QString said = noteText(m_policy->note()); !said.isEmpty())
            ending.hint = (ending.hint + "\n\n" + said).trimmed();
        forgetPolicy();
        return rest(m_play.secrets().scrubbed(ending));
    }
    // Another episode has been put on show meanwhile.
    if (!m_play.canStep())
        return takeOver();
    m_isSending = true;
    m_play.step(**choice, m_policy->note());
    m_isSending = false;
    m_stage = Stage::Stepping;
    followPlay();
}

void PolicyPlay::followPlay()
{
    if (m_stage != Stage::Stepping || m_play.isBusy())
        return emit changed();
    if (m_play.episode() != m_episode || m_episode->turnCount() == m_turnsSeen) {
        const std::optional<Error> refusal = m_play.problemOf(Request::Kind::Step);
        if (!refusal || !m_policy->takeRefusal(*refusal)) {
            forgetPolicy();
            return rest();
        }
    } else if (!m_goesOn || !m_play.canStep()) {
        return rest();
    } else if (--m_stepsLeft == 0) {
        return rest(Error{ErrorCode::Cancelled, "The episode has not ended, and the policy has paused.",
                          "Run the policy again to continue."});
    }
    m_stage = Stage::Pausing;
    m_pause.start();
}

void PolicyPlay::takeOver()
{
    if (m_stage == Stage::Choosing)
        forgetPolicy();
    if (isBusy() || m_problem)
        rest();
}

void PolicyPlay::rest(const std::optional<Error> &problem)
{
    if (std::exchange(m_stage, Stage::Idle) > Stage::Moving)
        m_openTarget.host().logChangedFiles();
    m_moving.drop();
    m_pause.stop();
    m_remark.clear();
    m_problem = problem;
    emit changed();
}

void PolicyPlay::forgetPolicy()
{
    m_waiting.drop();
    m_policy.reset();
    m_episode.reset();
}

} // namespace es
