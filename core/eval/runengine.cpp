#include "runengine.h"

#include "fingerprint.h"
#include "runtasks.h"

#include "core/base/disksync.h"
#include "core/base/files.h"
#include "core/base/platform.h"
#include "core/base/text.h"
#include "core/base/userfolders.h"
#include "core/tasks/tasklisting.h"

#include <QDir>

namespace es {

namespace {

/// Rewrites the file so that lines can be appended, however it was saved and wherever it was cut off.
Result<> normaliseLines(const QString &path)
{
    Journal lines;
    if (!QFileInfo::exists(path))
        return {};
    return lines.open(path).and_then([&] { return lines.writeCopy(path); });
}

} // namespace

RunEngine::RunEngine(RunPlan plan, Endpoint endpoint, Listener listener)
    : m_plan(std::move(plan)),
      m_endpoint(std::move(endpoint)),
      m_listener(std::move(listener)),
      m_probe(m_endpoint, m_plan.settings, *m_secrets, manifestTasksOf(m_plan.target))
{
    connect(&m_probe, &Probe::waitingForRoom, this, [this] { m_listener.progressed({}, 0, true); });
    m_pace.callOnTimeout(this, &RunEngine::report);
    m_probing.start(m_probe.run(), [this](const Result<Probe::Findings> &findings) {
        if (const Result<> begun = findings.and_then(std::bind_front(&RunEngine::begin, this)); !begun)
            stop(begun.error());
    });
}

RunEngine::~RunEngine()
{
    m_hasStopped = true;
    for (const std::unique_ptr<RolloutWorker> &worker : m_workers)
        worker->abandon();
    m_workers.clear();
    report();
}

Result<> RunEngine::begin(const Probe::Findings &findings)
{
    describeRun(findings);
    for (const QString &name : Secrets::namesIn(dumpJson(m_header.settings.toParameters()))) {
        if (!m_secrets->has(name))
            return fail(
                ErrorCode::Usage, compose("The secret %1 is not known.", name),
                compose("Put it in the variable %1, or enter it in Play.", Secrets::variableFor(name)));
    }
    ES_ASSIGN_OR_RETURN(SharedRun run, m_plan.resumes ? reopenRun() : SharedRun());

    const EnvSpec envSpec{m_header.environment.title,
                          findings.description,
                          findings.tools,
                          levelIn(m_header.level),
                          member(findings.result, "observation"),
                          m_header.rewards.secretFields,
                          levelSetOf(m_plan.target)};
    if (m_plan.isPreview) {
        Json result = findings.result;
        m_secrets->scrub(result);
        m_listener.previewed(previewFor(m_header.settings.policy, envSpec, result));
        m_hasStopped = true;
        m_listener.ended({});
        return {};
    }
    ES_ASSIGN_OR_RETURN(const PreparedPolicy policy, m_plan.regraded.isEmpty()
                                                         ? preparePolicy(m_header.settings.policy, envSpec,
                                                                         run ? run->tokens().total() : 0)
                                                         : prepareRegrade(envSpec));
    m_header.warnings += policy.warnings;
    m_header.warnings.removeDuplicates();
    if (!run) {
        ES_ASSIGN_OR_RETURN(run, createRun());
    }
    run->setHeader(m_header);
    if (m_header.settings.tasks)
        ES_RETURN_IF_FAILED(writeRunTasks(m_plan.folder, *m_header.settings.tasks));

    m_outcomes.setFileName(EvalRun::outcomesPath(m_plan.folder));
    ES_RETURN_IF_FAILED(m_header.write(m_plan.folder));
    if (!m_outcomes.open(QIODevice::Append | QIODevice::Unbuffered))
        return fail(ErrorCode::Io, compose("The run cannot be saved: %1.", m_outcomes.errorString()), {},
                    m_outcomes.fileName());

    // Episodes that failed before come last, so that they cannot stop the run again before the others are
    // played.
    for (const bool isRetry : {true, false}) {
        for (auto episode = static_cast<int>(m_header.settings.episodes); episode-- > 0;) {
            const Outcome *earlier = run->find(episode);
            if ((isRetry ? earlier && earlier->isTransient : !earlier) && !m_plan.skipped.contains(episode))
                m_toPlay.push_back(episode);
        }
    }
    if (m_header.settings.policy.isModel() && !m_toPlay.empty() && !m_regrader)
        m_listener.logged(m_header.settings.sizeText(std::ssize(m_toPlay)));
    m_listener.begun(std::move(run));
    m_policy = policy;
    platform::allowManySockets();
    startWorkers(m_header.settings.parallel);
    return {};
}

void RunEngine::describeRun(const Probe::Findings &findings)
{
    const Target &target = m_plan.target;
    m_header = {.name = m_plan.name,
                .environment = {target.text(), runTitleOf(target, m_endpoint, findings.description),
                                findings.description},
                .tools = findings.tools,
                .rewards = RewardRules::of(target),
                .level = levelTextOf(target, m_plan.builtIns),
                .scene = findings.scene,
                .settings = findings.settings,
                .warnings = findings.warnings};
    Variables variables = m_plan.options.variables;
    for (auto variable = variables.begin(); variable != variables.end(); ++variable) {
        if (const QString given = std::exchange(*variable, m_secrets->scrubbed(*variable));
            given == *variable)
            m_header.variables.insert(variable.key(), shortHash(given.toUtf8()));
    }
    m_header.fingerprint = fingerprintOf(target, m_header, variables);
    const ProjectFiles files(target);
    m_header.sources = files.sourceMarks();
    m_header.policyFiles = policyMarksOf(m_header.settings.policy);
    const QStringList known = m_plan.resumes
                                  ? RunHeader::read(m_plan.folder).value_or(RunHeader()).inputs.keys()
                                  : m_plan.knownInputs;
    m_header.inputs = files.inputMarks(variables, known);

    RunSettings &settings = m_header.settings;
    settings.reset = m_secrets->conceal(settings.reset);
    settings.query = m_secrets->conceal(settings.query);
    if (settings.policy.kind() == PolicySettings::Kind::Fixed) {
        const Json action = parseJson(settings.policy.argument()).value_or(nullptr);
        if (const Json concealed = m_secrets->conceal(action); concealed != action)
            settings.policy.text = "fixed:" + jsonText(concealed);
    }
}

Result<SharedRun> RunEngine::reopenRun()
{
    const QString &folder = m_plan.folder;
    ES_RETURN_IF_FAILED(lockFolder());
    ES_RETURN_IF_FAILED(RunHeader::read(folder));
    ES_RETURN_IF_FAILED(normaliseLines(EvalRun::outcomesPath(folder)));
    ES_ASSIGN_OR_RETURN(SharedRun run, EvalRun::open(folder));
    const RunHeader &earlier = run->header();
    if (earlier.isRegrade())
        return fail(ErrorCode::Usage, "A regrade cannot be resumed.", "Regrade the original run again.");
    ES_RETURN_IF_FAILED(requireSameExperiment(earlier, m_header));
    if (m_header.settings.episodes < earlier.settings.episodes)
        return fail(ErrorCode::Usage, compose("The run is of %1, and can only be made longer.",
                                              counted(earlier.settings.episodes, "episode")));
    if (earlier.settings.tasks)
        ES_RETURN_IF_FAILED(requireSameTasks(*earlier.settings.tasks, *m_header.settings.tasks));
    m_header.environment.started = earlier.environment.started;
    m_header.warnings += earlier.warnings;
    m_header.scene = earlier.scene;
    if (m_header.name.isEmpty())
        m_header.name = earlier.name;
    return run;
}

Result<SharedRun> RunEngine::createRun()
{
    QString &folder = m_plan.folder;
    if (folder.isEmpty())
        folder = RunHeader::newFolder(m_plan.library, m_header.environment.title);
    if (QFileInfo::exists(folder + "/run.json"))
        return fail(ErrorCode::Usage, "This folder holds a run already.", "Resume it, or choose another.",
                    folder);
    return requireEmptyFolder(folder).and_then([this] { return lockFolder(); }).map([&] {
        return std::make_shared<EvalRun>(folder, m_header);
    });
}

Result<PreparedPolicy> RunEngine::prepareRegrade(const EnvSpec &envSpec)
{
    ES_ASSIGN_OR_RETURN(const SharedRun original, EvalRun::open(m_plan.regraded));
    const RunHeader &earlier = original->header();
    m_header.actionsStarted = earlier.isRegrade() ? earlier.actionsStarted : earlier.environment.started;
    m_header.policyFiles = earlier.policyFiles;
    for (qint64 episode = 0; episode < earlier.settings.episodes; ++episode) {
        if (!original->find(episode))
            m_plan.skipped.insert(episode);
    }
    m_regrader = std::make_unique<Regrader>(original, envSpec, m_plan.builtIns);
    return PreparedPolicy{[this] { return m_regrader->createPolicy(); }};
}

Result<> RunEngine::lockFolder()
{
    QDir().mkpath(m_plan.folder);
    m_lock.emplace(EvalRun::lockPath(m_plan.folder));
    m_lock->setStaleLockTime(0);
    if (m_lock->tryLock(0))
        return {};
    if (m_lock->error() == QLockFile::LockFailedError)
        return fail(ErrorCode::Unavailable, "Another program is playing this run.", {}, m_plan.folder);
    return fail(ErrorCode::Io, "The run cannot be saved there.", "Check that you may write to it.",
                m_plan.folder);
}

void RunEngine::startWorkers(qint64 most)
{
    const RunSettings &settings = m_header.settings;
    const SharedEnvironment &environment = m_endpoint.environment;
    // A model's episodes were paid for, so they get files that do not depend on a replay. So do those of a
    // set of levels, of which a run keeps no copy.
    const bool keepsOnlyActions = environment && environment->shortSteps && !settings.policy.isModel()
                                  && !m_plan.target.isPlugin() && environment->splits.empty();
    qint64 room = environment && environment->maxSessions > 0 ? environment->maxSessions : most;
    if (m_header.environment.description.isPlain() && most > 1) {
        room = 1;
        m_listener.logged("A plain HTTP server may hold one episode for all its clients, so episodes are "
                          "played one at a time.");
    }
    m_busyWorkers = std::clamp<qint64>(std::ssize(m_toPlay), 1, std::min(room, most));
    m_workers.clear();
    while (std::ssize(m_workers) < m_busyWorkers) {
        std::unique_ptr<Policy> player = m_policy.create();
        connect(player.get(), &Policy::logged, this,
                [this](const QString &line) { m_listener.logged(m_secrets->scrubbed(line)); });
        m_workers.push_back(std::make_unique<RolloutWorker>(
            static_cast<EpisodeQueue &>(*this), m_header,
            keepsOnlyActions ? TrajectoryWriter::ofActions(environment)
                             : TrajectoryWriter::ofTurns(m_endpoint, m_header, m_plan.folder, m_secrets),
            std::move(player)));
    }
    m_pace.start(std::chrono::milliseconds(100));
}

void RunEngine::report()
{
    if (PolicySettings &policy = m_header.settings.policy;
        policy.kind() == PolicySettings::Kind::Address && policy.model.isEmpty() && m_policy.modelName) {
        policy.model = m_policy.modelName();
        if (!policy.model.isEmpty())
            m_listener.modelNamed(policy.model);
    }
    for (const QString &warning : m_policy.warningsSoFar ? m_policy.warningsSoFar() : QStringList()) {
        if (!m_header.warnings.contains(warning)) {
            m_header.warnings.append(warning);
            m_listener.warned(m_secrets->scrubbed(warning));
        }
    }
    if (!m_unreported.empty())
        syncSoon(m_outcomes.fileName());
    m_listener.progressed(std::exchange(m_unreported, {}), std::exchange(m_steps, 0),
                          m_waitingWorkers > 0 && m_waitingWorkers == m_busyWorkers);
}

std::optional<qint64> RunEngine::next()
{
    if (m_toPlay.empty())
        return std::nullopt;
    const int episode = m_toPlay.back();
    m_toPlay.pop_back();
    return episode;
}

bool RunEngine::takeBack(qint64 episode)
{
    if (m_waitingWorkers == m_busyWorkers)
        return false;
    m_toPlay.push_back(static_cast<int>(episode));
    return true;
}

void RunEngine::take(Outcome outcome, std::string_view more)
{
    constexpr int mostLosses = 5;
    const bool isCrash = outcome.lostSession && m_endpoint.isRestarting;
    if (isCrash && m_workers.size() > 1) {
        m_suspects.insert(m_suspects.begin(), static_cast<int>(outcome.episode));
        outcome.end = Outcome::End::Abandoned;
    } else if (isCrash) {
        outcome.isTransient = false;
        outcome.error = "The environment crashed, or hung up. " + outcome.error;
    }
    if (m_regrader)
        m_regrader->amend(outcome);
    outcome.error = m_secrets->scrubbed(outcome.error);
    std::string line = outcome.toLine(m_header.settings, more);
    outcome.line = {m_outcomes.pos(), std::ssize(line)};
    line += '\n';
    if (const Result<> written = appendTo(m_outcomes, line); !written)
        return stop({ErrorCode::Io, "The run cannot be saved. " + written.error().message,
                     "Make room on the disk, and resume the run.", m_outcomes.fileName()});
    m_lossesInARow = outcome.isTransient || isCrash ? m_lossesInARow + 1 : 0;
    // One crash takes every worker's episode with it.
    if (m_lossesInARow >= mostLosses * (isCrash ? std::ssize(m_workers) : 1))
        stop({ErrorCode::Unavailable, compose("%1 episodes in a row failed. %2", m_lossesInARow,
                                              isCrash ? "The environment keeps crashing." : outcome.error)});
    m_unreported.push_back(std::move(outcome));
}

void RunEngine::stop(const Error &reason)
{
    if (!std::exchange(m_hasStopped, true))
        m_listener.ended(Failure(m_secrets->scrubbed(reason)));
}

void RunEngine::noteIdle()
{
    if (--m_busyWorkers > 0 || m_hasStopped)
        return;
    m_toPlay = std::exchange(m_suspects, {});
    m_lossesInARow = 0;
    m_hasStopped = m_toPlay.empty();
    if (m_hasStopped)
        m_listener.ended({});
    else
        QTimer::singleShot(0, this, [this] { startWorkers(1); });
}

} // namespace es
