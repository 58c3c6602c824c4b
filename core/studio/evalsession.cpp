#include "evalsession.h"

#include "secondcopy.h"

#include "core/base/text.h"
#include "core/policy/recording.h"

#include <QFileInfo>

namespace es {

EvalSession::EvalSession(Workspace &workspace, PolicyChoice &policy)
    : m_workspace(workspace), m_policy(policy)
{
    connect(&m_shelf, &RunShelf::failed, this, &EvalSession::setProblem);
    connect(&m_shelf, &RunShelf::shownReplaced, this, [this] { setProblem({}); });
    connect(&m_shelf, &RunShelf::listed, this, &EvalSession::showLatestRun);
    connect(&workspace, &Workspace::opened, this, &EvalSession::changed);
    connect(&workspace, &Workspace::closing, this, [this] { m_proposed.reset(); });
    connect(&workspace, &Workspace::changed, this, [this] {
        if (m_isObstructed && !obstacle())
            setProblem({});
    });
}

QString EvalSession::openTarget() const
{
    return m_workspace.target() ? m_workspace.target()->text() : QString();
}

void EvalSession::showLatestRun()
{
    const QString target = openTarget();
    if (std::exchange(m_followedTarget, target) == target || isBusy() || m_problem)
        return;
    const auto latest = std::ranges::find(m_shelf.entries(), target, &RunShelf::Entry::target);
    if (latest != m_shelf.entries().end())
        m_shelf.show(latest->folder);
    else if (m_shelf.shown() && m_shelf.shown()->header().environment.target != target)
        m_shelf.showNone();
}

std::optional<Error> EvalSession::obstacle() const
{
    if (!m_workspace.target())
        return Error{ErrorCode::Usage, "Nothing is open.",
                     "Open a project, a built-in or a URL to evaluate on it."};
    if (m_workspace.status() == Workspace::Status::Untrusted)
        return Error{ErrorCode::Usage, "The project is not trusted, and a run would start it.",
                     "Trust it in Edit."};
    if (m_workspace.host().isStarting())
        return Error{ErrorCode::Usage, "The project is still starting.", "Try again once it runs."};
    return std::nullopt;
}

Json EvalSession::allParameters(const Json &parameters) const
{
    Json all = m_policy.parameters();
    // What counts as a success is the environment's, so it carries over from its last run.
    if (const SharedRun &last = m_shelf.shown(); last && last->header().environment.target == openTarget()) {
        const Json earlier = last->settings().toParameters();
        for (const char *key : {"success_on", "success_threshold"})
            all[key] = member(earlier, key);
    }
    all.update(parameters);
    if (!m_workspace.play().query().empty())
        all["query"] = m_workspace.play().query();
    return RunSettings::withRecordedReset(std::move(all), m_policy.draft().folder);
}

Json EvalSession::usualParameters(const PolicySettings &policy)
{
    Json usual = RunSettings::defaultsFor(policy.text).toParameters();
    usual.update(RunSettings::withRecordedReset({{"policy", policy.text.toStdString()}}, policy.folder));
    return usual;
}

void EvalSession::start(const Json &parameters)
{
    launch(RunSettings::fromParameters(allParameters(parameters)).map([this](RunSettings settings) {
        settings.policy.folder = m_policy.draft().folder;
        return settings;
    }),
           {});
}

void EvalSession::resume()
{
    const RunHeader &header = m_shelf.shown()->header();
    if (!m_workspace.target() || m_workspace.target()->text() != header.environment.target)
        return setProblem(Error{ErrorCode::Usage,
                                compose("The run was played on %1.", header.environment.target),
                                "Open that to go on with it."});
    // Whoever made that folder chose its command, or the address that a key would go to.
    if (QFileInfo(m_shelf.shown()->folder()).path() != m_shelf.folder())
        return setProblem(Error{ErrorCode::Usage, "The studio goes on only with runs in its own folder.",
                                "Read its run.json, and then use envctl eval --resume."});
    Json parameters = header.settings.toParameters();
    for (const char *limit : {"token_budget", "max_retries", "timeout"})
        parameters[limit] = member(m_policy.parameters(), limit).is_null()
                                ? member(parameters, limit)
                                : member(m_policy.parameters(), limit);
    launch(RunSettings::fromParameters(parameters).map([&](RunSettings settings) {
        settings.policy.folder = header.settings.policy.folder;
        return settings;
    }),
           m_shelf.shown()->folder());
}

void EvalSession::launch(const Result<RunSettings> &settings, const QString &resumedFolder)
{
    if (isBusy())
        return;
    if (const std::optional<Error> obstructing = obstacle()) {
        setProblem(obstructing);
        m_isObstructed = true;
        return;
    }
    if (!settings)
        return setProblem(settings.error());
    const EvalRequest request{.target = *m_workspace.target(),
                              .builtIns = m_workspace.builtIns(),
                              .connection = m_workspace.connections().to(openTarget()),
                              .options = optionsForCopy(m_workspace),
                              .secrets = *m_workspace.secrets(),
                              .settings = *settings,
                              .folder = resumedFolder,
                              .library = m_shelf.folder(),
                              .resumes = !resumedFolder.isEmpty()};
    if (!settings->policy.isModel())
        return startWithKey(request);
    m_proposed = request;
    const qint64 played =
        request.resumes ? std::ranges::count(m_shelf.shown()->outcomes(), false, &Outcome::isTransient) : 0;
    emit asked(settings->sizeText(settings->episodes - played));
}

void EvalSession::approve()
{
    if (const std::optional<EvalRequest> request = std::exchange(m_proposed, std::nullopt);
        request && !isBusy())
        startWithKey(*request);
}

void EvalSession::preview()
{
    if (!m_proposed || isBusy())
        return;
    setProblem({});
    startJob(m_proposed->asPreview());
}

void EvalSession::startWithKey(const EvalRequest &request)
{
    m_awaitsKey = true;
    setProblem({});
    m_policy.addKey(request.settings.policy, this,
                    [this, request, start = ++m_starts](const PolicySettings &keyed) {
                        if (start != m_starts || !std::exchange(m_awaitsKey, false))
                            return;
                        EvalRequest withKey = request;
                        withKey.settings.policy = keyed;
                        startJob(withKey);
                    });
}

void EvalSession::startJob(const EvalRequest &request)
{
    const auto freeServer = [this, target = request.target] {
        if (target.isShared() && m_workspace.play().identity().target == target.text())
            m_workspace.play().hangUp();
    };
    // Such a server may hold one episode for all.
    if (m_workspace.play().description().isPlain())
        freeServer();
    m_job.reset(new EvalJob(request, this));
    connect(m_job.get(), &EvalJob::begun, this, [this] { m_shelf.setLive(m_job->played()); });
    connect(m_job.get(), &EvalJob::episodesEnded, &m_shelf, &RunShelf::noteGrowth);
    connect(m_job.get(), &Job::progressed, this, [this, freeServer] {
        if (m_job->isWaitingForRoom())
            freeServer();
        emit changed();
    });
    connect(m_job.get(), &Job::ended, this, [this] {
        const Result<> outcome = m_job->outcome();
        const QString preview = m_job->preview();
        m_job.reset();
        m_shelf.setLive(nullptr);
        setProblem(outcome ? std::nullopt : std::optional(outcome.error()));
        if (outcome && !preview.isEmpty())
            emit previewed(preview);
        else
            emit finished();
    });
    m_job->start();
    emit changed();
}

void EvalSession::cancel()
{
    m_awaitsKey = false;
    if (m_job)
        m_job->cancel();
    emit changed();
}

void EvalSession::setProblem(const std::optional<Error> &problem)
{
    m_problem = problem;
    m_isObstructed = false;
    emit changed();
}

Result<Command> EvalSession::command(const Json &parameters) const
{
    if (!m_workspace.target())
        return Failure(*obstacle());
    return RunSettings::fromParameters(allParameters(parameters)).map([this](RunSettings settings) {
        settings.policy.folder = m_policy.draft().folder;
        // The command may be run in any folder.
        if (settings.policy.kind() == PolicySettings::Kind::Recorded)
            settings.policy.text = "recorded:" + Recording::pathOf(settings.policy);
        Command command{"envctl", {"eval", m_workspace.target()->text(), "--policy", settings.policy.text}};
        const Json usual = usualParameters(settings.policy);
        const Json chosen = Secrets(*m_workspace.secrets()).conceal(settings.toParameters());
        for (const auto &parameter : chosen.items()) {
            const QString key = toQString(parameter.key());
            if (parameter.value() == member(usual, parameter.key()))
                continue;
            if (parameter.value().is_boolean()) {
                command.arguments << (key == "functions" ? "--no-functions"
                                                         : "--" + QString(key).replace('_', '-'));
            } else if (key == "query") {
                for (const auto &pair : parameter.value().items())
                    command.arguments << "--query" << compose("%1=%2", pair.key(), plainText(pair.value()));
            } else {
                command.arguments << (key == "timeout" ? "--model-timeout"
                                                       : "--" + QString(key).replace('_', '-'))
                                  << plainText(parameter.value());
            }
        }
        return command;
    });
}

} // namespace es
