#include "evalmodel.h"

#include "core/base/text.h"
#include "core/operations/regrade.h"
#include "core/operations/targetfields.h"
#include "core/policy/recording.h"

namespace es {

EvalModel::EvalModel(OpenTarget &openTarget, PolicyChoice &policy)
    : m_openTarget(openTarget), m_policy(policy)
{
    connect(&m_store, &RunStore::failed, this, &EvalModel::setProblem);
    connect(&m_store, &RunStore::shownReplaced, this, [this] { setProblem({}); });
    connect(&m_store, &RunStore::listed, this, &EvalModel::showLatestRun);
    connect(&openTarget, &OpenTarget::opened, this, &EvalModel::changed);
    connect(&openTarget, &OpenTarget::closing, this, [this] { m_proposed.reset(); });
    const auto clearObstacle = [this] {
        if (m_isObstructed && !obstacle())
            setProblem({});
    };
    connect(&openTarget, &OpenTarget::statusChanged, this, clearObstacle);
    connect(&openTarget, &OpenTarget::activityChanged, this, clearObstacle);
}

void EvalModel::showLatestRun()
{
    const QString target = m_openTarget.targetText();
    if (std::exchange(m_followedTarget, target) == target || isBusy() || m_problem)
        return;
    const auto latest = std::ranges::find(m_store.entries(), target, &RunStore::Entry::target);
    if (latest != m_store.entries().end())
        m_store.show(latest->folder);
    else if (m_store.shown() && m_store.shown()->header().environment.target != target)
        m_store.showNone();
}

std::optional<Error> EvalModel::obstacle() const
{
    if (!m_openTarget.target())
        return Error{ErrorCode::Usage, "Nothing is open.",
                     "Open a project, a built-in or a URL to evaluate on it."};
    if (m_openTarget.status() == OpenTarget::Status::Untrusted)
        return Error{ErrorCode::Usage, "The project is not trusted, and a run would start it.",
                     "Trust the project in Edit."};
    if (m_openTarget.host().isStarting())
        return Error{ErrorCode::Usage, "The project is still starting.", "Try again once it runs."};
    return std::nullopt;
}

Json EvalModel::allParameters(const Json &parameters) const
{
    Json all = m_policy.parameters();
    // What counts as a success is the environment's, so it carries over from its last run.
    if (const SharedRun &last = m_store.shown();
        last && last->header().environment.target == m_openTarget.targetText()) {
        const Json earlier = last->settings().toParameters();
        for (const char *key : {"success_on", "success_threshold"})
            all[key] = member(earlier, key);
    }
    all.update(parameters);
    if (!m_openTarget.play().query().empty())
        all["query"] = m_openTarget.play().query();
    return RunSettings::withRecordedReset(std::move(all), m_policy.draft().folder);
}

Json EvalModel::usualParameters(const PolicySettings &policy)
{
    Json usual = RunSettings::defaultsFor(policy.text).toParameters();
    usual.update(RunSettings::withRecordedReset({{"policy", policy.text.toStdString()}}, policy.folder));
    return usual;
}

EvalRequest EvalModel::requestFor(const Json &parameters) const
{
    EvalRequest request{m_openTarget.target() ? m_openTarget.spec() : TargetSpec()};
    request.targetName = m_openTarget.targetText();
    request.config.parameters = parameters;
    request.dataFolder = m_openTarget.user().dataFolder;
    request.policyFolder = m_policy.draft().folder;
    return request;
}

void EvalModel::start(const Json &parameters)
{
    launch(requestFor(allParameters(parameters)));
}

void EvalModel::resume()
{
    const RunHeader &header = m_store.shown()->header();
    if (!m_openTarget.target() || m_openTarget.target()->text() != header.environment.target)
        return setProblem(Error{ErrorCode::Usage,
                                compose("The run was played on %1.", header.environment.target),
                                "Open that target to resume the run."});
    // Whoever made that folder chose its command, or the address that a key would go to.
    if (namerOfRun(m_store.shown()->folder(), m_store.folder()) == NamedBy::File)
        return setProblem(Error{ErrorCode::Usage, "The studio resumes only the runs in its own folder.",
                                "Read its run.json, and then use envctl eval --resume."});
    EvalRequest request = requestFor(Json::object());
    request.resumed = m_store.shown()->folder();
    for (const char *limit : {"token_budget", "max_retries", "timeout"}) {
        if (const Json chosen = member(m_policy.parameters(), limit); !chosen.is_null())
            request.config.parameters[limit] = chosen;
    }
    launch(request);
}

void EvalModel::regrade()
{
    if (!mayStart())
        return;
    if (const QString played = m_store.shown()->header().environment.target;
        played != m_openTarget.targetText())
        return setProblem(Error{ErrorCode::Usage, compose("The run was played on %1.", played),
                                "Open that target to regrade the run."});
    RegradeRequest request{m_openTarget.spec(), m_store.shown()->folder(), m_openTarget.targetText()};
    request.dataFolder = m_openTarget.user().dataFolder;
    const Result<RunPlan> plan = request.runPlan();
    setProblem(plan ? std::nullopt : std::optional(plan.error()));
    if (plan)
        startJob(*plan);
}

bool EvalModel::mayStart()
{
    const std::optional<Error> obstructing = isBusy() ? std::nullopt : obstacle();
    if (obstructing) {
        setProblem(obstructing);
        m_isObstructed = true;
    }
    return !obstructing && !isBusy();
}

void EvalModel::launch(const EvalRequest &request)
{
    if (!mayStart())
        return;
    const Result<RunPlan> plan = request.runPlan();
    if (!plan)
        return setProblem(plan.error());
    if (!plan->settings.policy.isModel())
        return startWithKey(*plan);
    m_proposed = *plan;
    const qint64 played =
        plan->resumes ? std::ranges::count(m_store.shown()->outcomes(), false, &Outcome::isTransient) : 0;
    emit asked(plan->settings.sizeText(plan->settings.episodes - played));
}

void EvalModel::approve()
{
    if (const std::optional<RunPlan> request = std::exchange(m_proposed, std::nullopt); request && !isBusy())
        startWithKey(*request);
}

void EvalModel::preview()
{
    if (!m_proposed || isBusy())
        return;
    setProblem({});
    startJob(m_proposed->asPreview());
}

void EvalModel::startWithKey(const RunPlan &request)
{
    m_problem.reset();
    m_readingKey.start(m_policy.withKey(request.settings.policy),
                       [this, plan = request](const Result<PolicySettings> &keyed) mutable {
                           plan.settings.policy = *keyed;
                           startJob(plan);
                       });
    setProblem({});
}

void EvalModel::startJob(const RunPlan &request)
{
    const auto freeServer = [this, target = request.target] {
        if (target.isShared() && m_openTarget.play().identity().target == target.text())
            m_openTarget.play().hangUp();
    };
    // Such a server may hold one episode for all.
    if (m_openTarget.play().description().isPlain())
        freeServer();
    m_job.reset(new EvalJob(request, this));
    connect(m_job.get(), &EvalJob::begun, this, [this, original = request.regraded] {
        m_store.setLive(m_job->played());
        if (!original.isEmpty())
            m_store.compareWith(original);
    });
    connect(m_job.get(), &EvalJob::episodesEnded, &m_store, &RunStore::noteGrowth);
    connect(m_job.get(), &Job::progressed, this, [this, freeServer] {
        if (m_job->isWaitingForRoom())
            freeServer();
        emit changed();
    });
    connect(m_job.get(), &Job::ended, this, [this] {
        const Result<> outcome = m_job->outcome();
        const QString preview = m_job->preview();
        m_job.reset();
        m_store.setLive(nullptr);
        setProblem(outcome ? std::nullopt : std::optional(outcome.error()));
        if (outcome && !preview.isEmpty())
            emit previewed(preview);
        else
            emit finished();
    });
    m_job->start();
    emit changed();
}

void EvalModel::cancel()
{
    m_readingKey.drop();
    if (m_job)
        m_job->cancel();
    emit changed();
}

void EvalModel::setProblem(const std::optional<Error> &problem)
{
    m_problem = problem;
    m_isObstructed = false;
    emit changed();
}

Result<Command> EvalModel::command(const Json &parameters) const
{
    if (!m_openTarget.target())
        return Failure(*obstacle());
    ES_ASSIGN_OR_RETURN(RunSettings settings, RunSettings::fromParameters(allParameters(parameters)));
    settings.policy.folder = m_policy.draft().folder;
    // The command may be run in any folder.
    if (settings.policy.kind() == PolicySettings::Kind::Recorded)
        settings.policy.text = "recorded:" + Recording::pathOf(settings.policy);
    Json usual = usualParameters(settings.policy);
    // These two have other defaults with tasks and with rollouts.
    if (settings.hasTasks())
        usual.erase("episodes");
    if (settings.rollouts > 1)
        usual.erase("temperature");
    const Json all = Secrets(*m_openTarget.secrets()).conceal(settings.toParameters());
    Json chosen{{"policy", all["policy"]}};
    for (const auto &[key, value] : membersOf(all)) {
        if (value != member(usual, key))
            chosen[key] = value;
    }
    return commandFor(requestFor(chosen));
}

} // namespace es
