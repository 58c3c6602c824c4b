#include "examination.h"

#include "clientcheck.h"
#include "playchecks.h"
#include "repeater.h"
#include "staticchecks.h"

#include "core/base/durations.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/runner/dockerfile.h"
#include "core/shapes/resetarguments.h"

namespace es {
namespace {

constexpr const char *noSession = "No session could be had.";

CheckReport emptyReport(const CheckRequest &request)
{
    CheckReport report;
    report.target = request.target.text();
    report.name = request.target.shortName();
    report.folder = request.target.kind == Target::Kind::Project ? request.target.location : QString();
    report.level = request.level.value_or(CheckLevel::Semantic);
    report.seed = request.seed;
    return report;
}

void judgePlay(Evidence &evidence, CheckLevel level)
{
    for (const CheckInfo &info : allChecks()) {
        const auto *judge = std::get_if<PlayJudge *>(&info.judge);
        if (judge && info.level == level && evidence.ledger.wants(info.check))
            (*judge)(evidence);
    }
}

class Examination
{
public:
    Examination(const CheckRequest &request, const Subject &subject, const CheckProgress &progress)
        : m_request(request),
          m_subject(subject),
          m_progress(progress),
          m_ledger(emptyReport(request), request.secrets)
    {
    }

    CheckReport run()
    {
        for (const Check check : m_request.omitted)
            m_ledger.drop({check});
        for (const Check check : m_request.skipped)
            m_ledger.skip({check}, "It was turned off for this run.");
        announce("Reading the files");
        const bool isReadable = checkFiles();
        dropWhatDoesNotApply();
        if (!isReadable)
            m_ledger.skipRest("The manifest cannot be read.");
        else if (m_project && m_project->needsTrust() && !m_request.isTrusted)
            m_ledger.skipRest("The project is not trusted yet.");
        else if (!m_ledger.wants(Check::Startup))
            m_ledger.skipRest("runtime.startup is turned off, so it is not started.");
        else
            checkRunning();
        if (m_hasRunOutOfTime)
            m_ledger.cutShortRest(
                finding(compose("It was not tested: the time ran out, after %1 s.", m_request.seconds),
                        "Give it more with envctl validate --max-seconds.", m_ledger.report().target));
        m_ledger.skipRest("Nothing that was played could show it.");
        return m_ledger.report();
    }

private:
    void announce(const QString &activity) { m_progress(m_ledger.report(), activity); }

    bool checkFiles()
    {
        const Target &target = m_request.target;
        if (target.kind == Target::Kind::Level)
            checkLevel(m_ledger, target.location);
        if (target.kind != Target::Kind::Project) {
            for (const CheckInfo &info : allChecks()) {
                if (info.level == CheckLevel::Static
                    && (info.check != Check::Level || target.kind != Target::Kind::Level))
                    m_ledger.drop({info.check});
            }
            return true;
        }
        const Result<Project> project = Project::open(target.location);
        if (!project) {
            Finding broken = findingOf(project.error());
            if (broken.error.hint.isEmpty())
                broken.error.hint = "Correct it. \"envctl init\" writes one to compare with.";
            m_ledger.fail(Check::Manifest, broken);
            return false;
        }
        m_project = *project;
        m_ledger.report().name = project->name;
        m_declared = Declarations::read(*project);
        for (const Check check : m_declared.skipped)
            m_ledger.skip({check}, "It is turned off in the manifest.");
        m_survey = Survey::make(*project, m_request.options, m_subject);
        checkManifest(m_ledger, *project, m_declared, m_survey);
        if (project->kind == Project::Kind::Grid)
            checkLevel(m_ledger, project->rulesPath);
        else
            m_ledger.drop({Check::Level});
        for (const CheckInfo &info : allChecks()) {
            if (const auto *judge = std::get_if<FileJudge *>(&info.judge))
                (*judge)(m_ledger, *project, m_survey);
        }
        checkDeployment(m_ledger, *project, m_survey, m_subject);
        return true;
    }

    void dropWhatDoesNotApply()
    {
        const Target &target = m_request.target;
        if (target.kind != Target::Kind::Project)
            m_ledger.drop({Check::TypedClient, Check::Kept, Check::FloorGap, Check::Leakage});
        if (!target.isRemote() && !(m_project && m_project->kind == Project::Kind::Python))
            m_ledger.drop({Check::MetadataDelivered, Check::ToolStep});
        if (m_declared.limitsNetwork)
            m_ledger.skip({Check::Network}, "Only a container can enforce it, as \"openenv validate\" does.");
        else
            m_ledger.drop({Check::Network});
    }

    Player::Setup playerSetup(const Turn &keptReset)
    {
        constexpr double usualSeconds = 10;
        Player::Setup setup{.variables = {},
                            .hasTracebacks = m_project && m_project->kind == Project::Kind::Python,
                            .stepTime = fromSeconds(m_request.stepSeconds.value_or(
                                m_declared.stepSeconds.value_or(usualSeconds))),
                            .query = m_request.query.value_or(keptReset.query),
                            .secrets = m_request.secrets};
        setup.lost = [this](const Error &error) {
            m_ledger.fail(Check::WebSocket,
                          finding("No session could be had, so not all was checked. " + error.message,
                                  "Run the check again when the server is up and has room.",
                                  m_ledger.report().target));
            m_ledger.stopPassing(noSession);
        };
        if (!setup.hasTracebacks)
            return setup;
        // Fixed so that a run repeats, and apart so that the order of a set shows. A project may fix its own.
        const char *name = "PYTHONHASHSEED";
        const QString own = m_project->variables.value(
            name, ImageFacts::read(readText(Project::findDockerfile(m_project->folder)).value_or(QString()))
                      .variables.value(name));
        setup.variables = {Variables{{name, own.isEmpty() ? "1" : own}},
                           Variables{{name, own.isEmpty() ? "2" : own}}};
        setup.variables[Subject::Copy::Twin].insert(m_survey.variablesForQuickStart());
        return setup;
    }

    void checkRunning()
    {
        const QString firstKept = m_project ? keptEpisodes(m_project->folder).value(0) : QString();
        Turn keptReset = Episode::open(firstKept)
                             .map([](const SharedEpisode &episode) {
                                 return episode->isEmpty() ? Turn() : episode->turnWithoutState(0);
                             })
                             .value_or(Turn());
        if (!keptReset.input.is_object())
            keptReset = {};
        for (const char *name : {"seed", "episode_id"})
            keptReset.input.erase(name);
        Player player(m_subject, playerSetup(keptReset));
        Evidence evidence{m_request,
                          m_ledger,
                          player,
                          m_project,
                          m_declared,
                          m_survey,
                          m_request.reset.value_or(keptReset.input)};
        ClientCheck client(evidence);

        announce("Starting it");
        player.launch(Subject::Copy::Main);
        client.prepare();
        if (!start(evidence))
            return;
        client.prepare();
        if (m_ledger.wants(Check::ProcessDeterminism) && m_declared.isDeterministic)
            player.launch(Subject::Copy::Twin);
        announce("Playing a few steps");
        if (checkProtocol(evidence))
            checkPlay(evidence, client);
        if (player.loss())
            m_ledger.skipRest(noSession);
        m_hasRunOutOfTime = evidence.deadline.hasExpired();
        noteCoverage(evidence);
        if (m_request.target.isShared() && !m_request.level)
            m_ledger.report().level = CheckLevel::Runtime;
    }

    void noteCoverage(const Evidence &evidence)
    {
        QStringList &notes = m_ledger.report().notes;
        if (!evidence.reset.empty() && !evidence.runs.empty())
            notes.append(compose("Only episodes with these reset arguments were sampled: %1",
                                 m_request.secrets.scrubbed(shortened(jsonText(evidence.reset), 300))));
        notes += unknownResetArguments(evidence.player.description(), evidence.reset);
    }

    bool start(Evidence &evidence)
    {
        const SubjectHost::Started started = evidence.player.awaitStart(Subject::Copy::Main);
        evidence.url = started.url;
        std::optional<Problem> failure = started.failure;
        if (!failure && m_request.target.isShared()) {
            const Result<HttpAnswer> answer = m_subject.ask<HttpAnswer>(
                [url = started.url, patience = evidence.player.stepTime()](SubjectHost &host, auto done) {
                    host.fetch({"GET", QUrl(url.toString() + "/health")}, patience, done);
                });
            const Result<Json> json = answer.and_then(&HttpAnswer::json);
            if (!answer || (!json && json.error().code == ErrorCode::PermissionDenied))
                failure = Problem{json.error()};
        }
        if (failure) {
            if (failure->error.hint.isEmpty())
                failure->error.hint = "Fix that. Nothing can be played until it starts.";
            m_ledger.fail(Check::Startup, {*failure});
            m_ledger.skipRest("It does not start.");
            return false;
        }
        m_ledger.pass(Check::Startup);
        if (m_request.target.isShared() && !m_request.level)
            m_ledger.skipRest(
                "Many steps are taken on a running server only when the semantic level is asked for.",
                CheckLevel::Semantic);
        if (m_request.target.isShared())
            m_ledger.skip({Check::ProcessDeterminism},
                          "No second process can be started for a URL or a Space.");
        return true;
    }

    /// False unless steps can be taken.
    bool checkProtocol(Evidence &evidence)
    {
        PlayedSession session(evidence.player);
        const Result<> opened = session.open();
        const Description &description = evidence.player.description();
        // What went wrong in making its environment is told again to the next session.
        session.close();
        if (opened && description.isPlain())
            notePlainServer(evidence);
        else
            checkDescribingRoutes(evidence);
        if (!opened) {
            m_ledger.fail(
                Check::WebSocket,
                finding(opened.error().message,
                        "Serve the app that create_app() makes, with the package websockets installed. "
                            + opened.error().hint,
                        evidence.placeOf(Survey::Landmark::App, "/ws")));
            m_ledger.skipRest("No session can be opened.");
            return false;
        }
        if (!description.usesTools())
            m_ledger.drop({Check::ToolList, Check::ToolNames, Check::ToolCalls, Check::ToolStep});
        evidence.actions.emplace(description,
                                 description.usesTools() ? listTools(evidence, session)
                                                         : std::vector<ActionMaker::Tool>(),
                                 m_request.seed);
        if (m_project && !m_request.level && !m_request.replays.value_or(m_project->allowsReplay)) {
            m_ledger.skipRest(
                "Replay is off for this project, so steps are taken only when a level is asked for.");
            return false;
        }
        return checkFirstSteps(evidence, session);
    }

    void notePlainServer(const Evidence &evidence)
    {
        m_ledger.drop({Check::OpenApi, Check::Health, Check::Metadata, Check::SchemaRoute, Check::Mcp,
                       Check::ModeRoutes, Check::HttpRoutes, Check::ReplySchema, Check::TypedClient,
                       Check::SessionIsolation, Check::MetadataDelivered, Check::StateSchema,
                       Check::Sessions});
        m_ledger.warn(Check::WebSocket,
                      finding("It is a plain HTTP server, which OpenEnv's clients and trainers cannot use.",
                              "Put the rules in an Environment class, and serve that with create_app().",
                              evidence.placeOf(Survey::Landmark::App, "/ws")));
    }

    void checkPlay(Evidence &evidence, ClientCheck &client)
    {
        if (m_ledger.wants(Check::HttpRoutes))
            checkPlayingRoutes(evidence);
        checkKept(evidence);
        checkBadAction(evidence);
        evidence.isSemantic = m_ledger.report().level == CheckLevel::Semantic
                              && (m_request.level || !m_request.target.isShared());
        std::optional<Repeater> repeater;
        if (evidence.isSemantic) {
            announce("Playing sampled actions");
            checkSecondSession(evidence);
            evidence.deadline = QDeadlineTimer(fromSeconds(m_request.seconds));
            explore(evidence);
            checkGrowth(evidence);
            playUsualSeeds(evidence);
            announce("Playing episodes again");
            // Before all that takes longer, since it decides the most.
            checkReplays(repeater.emplace(evidence));
            announce("Looking at what it gave");
        }
        checkLegalActions(evidence);
        checkMishaps(evidence);
        checkTurns(evidence);
        judgePlay(evidence, CheckLevel::Runtime);
        const auto checkClient = [&] {
            // Waiting for its imports is no part of the time for play.
            const auto left = evidence.deadline.remainingTimeAsDuration();
            if (m_ledger.wants(Check::TypedClient)) {
                announce("Playing through the typed client");
                client.run();
            }
            if (evidence.isSemantic)
                evidence.deadline.setRemainingTime(left);
            client.checkMetadata();
        };
        if (!repeater)
            return checkClient();
        announce("Playing episodes beside and after each other");
        checkIsolation(*repeater);
        announce("Looking for easy rewards");
        judgePlay(evidence, CheckLevel::Semantic);
        checkClient();
        checkOtherProcess(*repeater);
    }

    const CheckRequest &m_request;
    const Subject &m_subject;
    const CheckProgress &m_progress;
    Ledger m_ledger;
    std::optional<Project> m_project;
    Declarations m_declared;
    Survey m_survey;
    bool m_hasRunOutOfTime = false;
};

} // namespace

CheckReport examine(const CheckRequest &request, const Subject &subject, const CheckProgress &progress)
{
    return Examination(request, subject, progress).run();
}

} // namespace es
