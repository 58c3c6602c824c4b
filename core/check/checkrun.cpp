#include "checkrun.h"

#include "core/check/audit/auditrun.h"
#include "core/check/behaviour/repeater.h"
#include "core/check/protocol/clientcheck.h"
#include "core/check/static/staticchecks.h"
#include "playchecks.h"

#include "core/base/durations.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/check/behaviour/taskspread.h"
#include "core/project/dockerfile.h"
#include "core/shapes/resetarguments.h"

#include <QUuid>

namespace es {
namespace {

constexpr const char *noSession = "No session could be opened.";

CheckReport emptyReport(const CheckRequest &request)
{
    CheckReport report;
    report.target = request.target.text();
    report.name = request.target.shortName();
    report.folder = request.target.projectFolder();
    report.level = request.level.value_or(CheckLevel::Semantic);
    report.isAudit = request.isAudit;
    report.seed = request.seed;
    return report;
}

/// With the level's check, and those whose failure explains why nothing, or no test episode, could be
/// audited.
bool belongsToAudit(const CheckInfo &info)
{
    return info.area >= CheckArea::Rewards || info.check == Check::Manifest || info.check == Check::Startup
           || info.check == Check::WebSocket || info.check == Check::Step || info.check == Check::TestEpisodes
           || info.check == Check::Level;
}

class CheckRun
{
public:
    CheckRun(const CheckRequest &request, const EnvUnderTest &env, const CheckProgress &progress,
             const CheckQuestion &ask)
        : m_request(request),
          m_env(env),
          m_progress(progress),
          m_ask(ask),
          m_builder(emptyReport(request), request.secrets)
    {
    }

    CheckReport run()
    {
        for (const Check check : m_request.omitted)
            m_builder.drop({check});
        if (m_request.isAudit)
            m_builder.dropIf(std::not_fn(belongsToAudit));
        for (const Check check : m_request.skipped)
            m_builder.skip({check}, "This check was turned off for this run.");
        announce("Reading the files");
        const bool isReadable = checkFiles();
        have(CheckNeed::MaybePython, m_request.target.isRemote() || m_request.target.traits().adapter
                                         || (m_project && m_project->kind == Project::Kind::Python));
        have(CheckNeed::NetworkPolicy, m_declared.limitsNetwork);
        if (!isReadable)
            m_builder.skipRest("The manifest cannot be read.");
        else if (m_project && m_project->needsTrust() && !m_request.isTrusted)
            m_builder.skipRest("The project is not trusted yet.");
        else if (!m_builder.wants(Check::Startup))
            m_builder.skipRest("runtime.startup is turned off, so the environment is not started.");
        else
            checkRunning();
        if (m_hasRunOutOfTime)
            m_builder.cutShortRest(
                finding(compose("This was not tested: the time ran out, after %1 s.", m_request.seconds),
                        "Allow more time with envctl validate --max-seconds.", m_builder.report().target));
        m_builder.skipRest("None of the episodes that were played could test this.");
        if (m_request.isAudit)
            m_builder.dropIf([this](const CheckInfo &info) { return !isWorthShowingInAudit(info); });
        return m_builder.report();
    }

private:
    void announce(const QString &activity) { m_progress(m_builder.report(), activity); }

    bool isWorthShowingInAudit(const CheckInfo &info) const
    {
        // The probes cover these two, whose advice would only mislead here.
        if (info.check == Check::FloorGap || info.check == Check::Leakage)
            return m_builder.wants(info.check);
        // Its warnings are about the rewards.
        if (info.check == Check::Level)
            return m_builder.report().resultOf(info.check)->status <= CheckResult::Status::Warned;
        return info.area >= CheckArea::Rewards || m_builder.hasFailed(info.check);
    }

    /// Takes the checks that need it out of the report, unless it is met.
    void have(CheckNeed need, bool isMet)
    {
        m_unmet.setFlag(need, !isMet);
        for (const CheckInfo &info : allChecks()) {
            if (info.needs.testAnyFlags(m_unmet))
                m_builder.drop({info.check});
        }
    }

    /// Later stages use what most functions play, so those run even for a check that is turned off.
    enum class When { Always, IfWanted };

    /// A function that several rows share runs once, in the place of its last row.
    template<typename Input>
    void runStage(CheckStage stage, Input &input, When when = When::Always)
    {
        QList<void (*)(Input &)> functions;
        for (const CheckInfo &info : allChecks()) {
            if (info.stage == stage && !info.needs.testAnyFlags(m_unmet)
                && (when == When::Always || m_builder.wants(info.check))) {
                const auto function = std::get<void (*)(Input &)>(info.function);
                functions.removeOne(function);
                functions.append(function);
            }
        }
        for (const auto function : std::as_const(functions))
            function(input);
    }

    bool checkFiles()
    {
        const Target &target = m_request.target;
        if (target.projectFolder().isEmpty()) {
            have(CheckNeed::ProjectFolder, false);
            have(CheckNeed::GridLevel, !target.levelFile().isEmpty());
            if (!target.levelFile().isEmpty())
                checkLevelFile(m_builder, target.location);
            return true;
        }
        const Result<Project> project = Project::open(target.location);
        if (!project) {
            Finding broken = findingOf(project.error());
            if (broken.error.hint.isEmpty())
                broken.error.hint = "\"envctl init\" writes a valid manifest to compare with.";
            m_builder.fail(Check::Manifest, broken);
            return false;
        }
        m_project = *project;
        m_builder.report().name = project->name;
        m_declared = Declarations::read(*project);
        for (const Check check : m_declared.skipped)
            m_builder.skip({check}, "This check is turned off in the manifest.");
        m_survey = Survey::make(*project, m_request.options, m_env);
        have(CheckNeed::PythonProject, project->kind == Project::Kind::Python);
        have(CheckNeed::BrowserProject, project->kind == Project::Kind::OpenApp);
        have(CheckNeed::GridLevel, project->kind == Project::Kind::Grid);
        have(CheckNeed::PythonFiles, !m_survey.pythonFiles.isEmpty());
        const StaticInput files{m_builder, *project, m_declared, m_survey, m_env.stop()};
        runStage(CheckStage::Files, files);
        return true;
    }

    Player::Setup playerSetup(const Turn &testReset)
    {
        constexpr double usualSeconds = 10;
        Player::Setup setup{.variables = {},
                            .hasTracebacks = m_project && m_project->kind == Project::Kind::Python,
                            .stepTime = fromSeconds(m_request.stepSeconds.value_or(
                                m_declared.stepSeconds.value_or(usualSeconds))),
                            .query = m_request.query.is_null() ? testReset.query : m_request.query,
                            .secrets = m_request.secrets};
        setup.lost = [this](const Error &error) {
            m_builder.fail(Check::WebSocket,
                           finding("No session could be opened, so some checks did not run. " + error.message,
                                   "Run the check again when the server is up and has room.",
                                   m_builder.report().target));
            m_builder.stopPassing(noSession);
        };
        if (!setup.hasTracebacks)
            return setup;
        // Fixed so that a run repeats, and apart so that the order of a set shows. A project may fix its own.
        const char *name = "PYTHONHASHSEED";
        const QString own = m_project->variables.value(
            name,
            ImageFacts::read(skimText(Project::findDockerfile(m_project->folder))).variables.value(name));
        setup.variables = {Variables{{name, own.isEmpty() ? "1" : own}},
                           Variables{{name, own.isEmpty() ? "2" : own}}};
        setup.variables[EnvUnderTest::Copy::Main].insert("ENVSTUDIO_AUDIT_ROUTE", m_auditRoute);
        return setup;
    }

    void checkRunning()
    {
        const QString firstTest = m_project ? testEpisodePaths(m_project->folder).value(0) : QString();
        Turn testReset = Episode::open(firstTest)
                             .map([](const SharedEpisode &episode) {
                                 return episode->isEmpty() ? Turn() : episode->turnWithoutState(0);
                             })
                             .value_or(Turn());
        if (!testReset.input.is_object())
            testReset = {};
        for (const char *name : {"seed", "episode_id"})
            testReset.input.erase(name);
        Player player(m_env, playerSetup(testReset));
        Evidence evidence{m_request,
                          m_builder,
                          player,
                          m_project,
                          m_declared,
                          m_survey,
                          m_request.reset.is_null() ? testReset.input : m_request.reset};
        if (m_project && m_project->kind == Project::Kind::Python)
            evidence.auditRoute = m_auditRoute;
        ClientCheck client(evidence);

        announce("Starting the environment");
        player.launch(EnvUnderTest::Copy::Main);
        client.prepare();
        runStage(CheckStage::Start, evidence);
        if (!evidence.obstacle.isEmpty())
            return m_builder.skipRest(evidence.obstacle);
        if (m_request.target.isShared())
            spareSharedServer();
        client.prepare();
        if (m_builder.wants(Check::ProcessDeterminism) && m_declared.isDeterministic)
            player.launch(EnvUnderTest::Copy::Twin);
        announce("Playing a few steps");
        checkProtocol(evidence);
        evidence.firstSession.reset();
        if (evidence.obstacle.isEmpty())
            spreadOverTasks(evidence);
        if (evidence.obstacle.isEmpty())
            checkPlay(evidence, client);
        else
            m_builder.skipRest(evidence.obstacle);
        if (player.loss())
            m_builder.skipRest(noSession);
        m_hasRunOutOfTime = evidence.deadline.hasExpired();
        noteCoverage(evidence);
        if (m_request.target.isShared() && !m_request.level)
            m_builder.report().level = CheckLevel::Runtime;
    }

    void noteCoverage(const Evidence &evidence)
    {
        QStringList &notes = m_builder.report().notes;
        if (!evidence.tasks.empty() && !m_request.isAudit)
            notes.append(taskCoverageText(evidence));
        else if (evidence.tasks.empty() && !evidence.reset.empty() && !evidence.runs.empty())
            notes.append(compose("Only episodes with these reset arguments were sampled: %1",
                                 shortened(m_request.secrets.scrubbed(jsonText(evidence.reset)), 300)));
        notes += unknownResetArguments(evidence.player.description(), evidence.reset);
    }

    void spareSharedServer()
    {
        if (!m_request.level)
            m_builder.skipRest(
                "Many steps are taken on a running server only when the semantic level is asked for.",
                CheckLevel::Semantic);
        m_builder.skip({Check::ProcessDeterminism}, "No second process can be started for a URL or a Space.");
    }

    /// Up to the first steps.
    void checkProtocol(Evidence &evidence)
    {
        runStage(CheckStage::Connect, evidence);
        const Description &description = evidence.player.description();
        have(CheckNeed::OpenEnvServer, !evidence.obstacle.isEmpty() || !description.isPlain());
        runStage(CheckStage::Routes, evidence);
        if (!evidence.obstacle.isEmpty())
            return;
        have(CheckNeed::Tools, description.usesTools());
        runStage(CheckStage::ToolList, evidence);
        evidence.actions.emplace(description, std::move(evidence.tools), m_request.seed);
        if (m_project && !m_request.level && !m_request.replays.value_or(m_project->allowsReplay))
            evidence.obstacle =
                "Replay is off for this project, so steps are taken only when a level is asked for.";
        else
            runStage(CheckStage::FirstSteps, evidence);
    }

    void checkPlay(Evidence &evidence, ClientCheck &client)
    {
        using enum CheckStage;
        runStage(TaskList, evidence);
        runStage(HttpSteps, evidence, When::IfWanted);
        runStage(TestEpisodes, evidence);
        runStage(BadActions, evidence);
        evidence.isSemantic = m_builder.report().level == CheckLevel::Semantic
                              && (m_request.level || !m_request.target.isShared());
        evidence.player.setPath(EnvUnderTestHost::Path::Hosted);
        if (m_request.isAudit)
            return checkRewardsAlone(evidence);
        std::optional<Repeater> repeater;
        if (evidence.isSemantic) {
            announce("Playing sampled actions");
            runStage(SecondSession, evidence);
            evidence.deadline = QDeadlineTimer(fromSeconds(m_request.seconds));
            explore(evidence);
            runStage(Growth, evidence);
            playUsualSeeds(evidence);
            announce("Replaying episodes");
            // Before all that takes longer, since it decides the most.
            runStage(Replays, repeater.emplace(evidence));
            announce("Reviewing the replies");
        }
        evidence.player.setPath(EnvUnderTestHost::Path::AsShipped);
        checkLegalActions(evidence);
        runStage(Review, evidence);
        runStage(Probes, evidence, When::IfWanted);
        evidence.player.setPath(EnvUnderTestHost::Path::Hosted);
        if (repeater) {
            audit(evidence);
            announce("Playing concurrent and sequential episodes");
            runStage(Isolation, *repeater);
            announce("Looking for easy rewards");
            runStage(Incentives, evidence, When::IfWanted);
        }
        if (m_builder.wants(Check::TypedClient))
            announce("Playing through the typed client");
        runStage(Client, client);
        if (repeater)
            runStage(SecondProcess, *repeater);
    }

    void checkRewardsAlone(Evidence &evidence)
    {
        if (!mayProbe(evidence, m_ask))
            return m_builder.skipRest("The probes were not allowed.");
        announce("Playing sampled actions");
        evidence.deadline = QDeadlineTimer(fromSeconds(m_request.seconds));
        // Each step of a judge or of a remote server has a price, and the count that was shown leaves these
        // out.
        if (!evidence.costsMoney())
            explore(evidence);
        evidence.deadline = QDeadlineTimer::Forever;
        runStage(CheckStage::Review, evidence);
        probe(evidence);
        runStage(CheckStage::Incentives, evidence, When::IfWanted);
    }

    void audit(Evidence &evidence)
    {
        const auto isWanted = [this](const CheckInfo &info) {
            return info.stage == CheckStage::Audit && m_builder.wants(info.check);
        };
        if (!evidence.isOutOfTime() && std::ranges::any_of(allChecks(), isWanted)
            && mayProbe(evidence, m_ask))
            probe(evidence);
        evidence.player.liftEpisodeLimit();
    }

    void probe(Evidence &evidence)
    {
        runAudit(evidence, std::bind_front(&CheckRun::announce, this),
                 [this](Audit &audit) { runStage(CheckStage::Audit, audit, When::IfWanted); });
        checkRewardsOfReferences(evidence);
    }

    const CheckRequest &m_request;
    const EnvUnderTest &m_env;
    const CheckProgress &m_progress;
    const CheckQuestion &m_ask;
    ReportBuilder m_builder;
    std::optional<Project> m_project;
    Declarations m_declared;
    Survey m_survey;
    /// Random, so that only this run can read what the environment holds.
    const QString m_auditRoute = '/' + QUuid::createUuid().toString(QUuid::Id128);
    CheckNeeds m_unmet;
    bool m_hasRunOutOfTime = false;
};

} // namespace

CheckReport runChecks(const CheckRequest &request, const EnvUnderTest &env, const CheckProgress &progress,
                      const CheckQuestion &ask)
{
    return CheckRun(request, env, progress, ask).run();
}

} // namespace es
