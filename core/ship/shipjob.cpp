#include "shipjob.h"

#include "core/base/text.h"
#include "core/client/inprocessclient.h"
#include "core/episode/kept.h"
#include "core/episode/randomplay.h"
#include "core/runner/dockerrunner.h"

#include <QDir>
#include <QRegularExpression>
#include <QThreadPool>

namespace es {

using Status = ShipStage::Status;

std::vector<ShipStage> plannedStages(bool verifies, bool pushes)
{
    const auto status = [](bool runs) { return runs ? Status::Waiting : Status::Skipped; };
    return {{"Prepare the build"},
            {"Build the image"},
            {"Start the container", status(verifies)},
            {"Replay the episode", status(verifies)},
            {"Push to the registry", status(pushes)}};
}

ShipJob::ShipJob(ShipPlan plan, QObject *parent)
    : Job(parent),
      m_plan(std::move(plan)),
      m_stages(plannedStages(m_plan.request.verify, !m_plan.remoteImage.isEmpty()))
{
    for (const QString &secret : m_plan.secrets())
        conceal(secret);
}

void ShipJob::run()
{
    begin(ShipStage::Prepare);
    runEngine(docker::versionCommand(), docker::Operation::Connect, Output::Hidden,
              [this](const ProcessExit &) { stageContext(); });
}

void ShipJob::interrupt()
{
    // The engine stops a build or push when its command goes, and runEngine() then ends the job.
    if (m_process)
        m_process->terminate();
    else
        finishWith({ErrorCode::Cancelled});
}

void ShipJob::stageContext()
{
    m_context = std::make_shared<QTemporaryDir>(QDir::temp().filePath("envstudio-build-XXXXXX"));
    if (!m_context->isValid()) {
        return finishWith({ErrorCode::Io, "No temporary folder can be made: " + m_context->errorString(),
                           "Check TMPDIR and the free space."});
    }
    QThreadPool::globalInstance()->start([this, plan = m_plan, context = m_context,
                                          address = m_mailbox.address()] {
        address.post([this, staged = plan.stage(context->path())] {
            if (state() != State::Running)
                return;
            if (!staged)
                return finishWith(staged.error());
            completeStage(counted(std::ssize(m_plan.projectFiles) + std::ssize(m_plan.runtimeFiles), "file"));
            build();
        });
    });
}

void ShipJob::build()
{
    begin(ShipStage::Build);
    runEngine(m_plan.buildCommand(m_context->path()), docker::Operation::Build, Output::Logged,
              [this](const ProcessExit &) { measureImage(); });
    connect(m_process.get(), &ChildProcess::lineRead, this, &ShipJob::followBuild);
}

void ShipJob::followBuild(const QString &line)
{
    // The classic builder and podman count steps; Ninja counts envhost's files, the one long step.
    static const QRegularExpression counter(R"(^(?:Step|STEP) (\d+)/(\d+)|\[(\d+)/(\d+)\] Building CXX)");
    const QRegularExpressionMatch match = counter.match(line);
    if (!match.hasMatch())
        return;
    const bool compiling = match.hasCaptured(3);
    const int done = match.captured(compiling ? 3 : 1).toInt();
    const int total = match.captured(compiling ? 4 : 2).toInt();
    ShipStage &stage = m_stages[ShipStage::Build];
    stage.note =
        compiling ? QString("compiling envhost, which Docker keeps") : compose("step %1 of %2", done, total);
    stage.progress = compiling || total == 0 ? stage.progress : static_cast<double>(done) / total;
    emit progressed();
}

void ShipJob::measureImage()
{
    m_context.reset();
    const Command inspect = docker::command({"image", "inspect", "--format", "{{.Size}}", m_plan.image});
    runEngine(inspect, docker::Operation::Build, Output::Hidden, [this](const ProcessExit &exit) {
        const qint64 bytes = exit.output.value(0).toLongLong();
        completeStage(compose("%1, %2 MB", m_plan.image, bytes / 1'000'000));
        if (m_plan.request.verify)
            startContainer();
        else
            push();
    });
}

void ShipJob::startContainer()
{
    begin(ShipStage::Start);
    Variables variables = m_plan.project.variables;
    variables.insert(m_plan.request.variables);
    m_container.reset(new DockerRunner(m_plan.image, variables, {}, this));
    connect(m_container.get(), &Runner::logged, this,
            [this](const QString &line) { log(m_plan.request.secrets->scrubbed(line)); });
    connect(m_container.get(), &Runner::failed, this, &ShipJob::finishWith);
    connect(m_container.get(), &Runner::ready, this, [this] {
        completeStage("healthy");
        chooseEpisode();
    });
    connect(m_container.get(), &Runner::stopped, this, [this] {
        m_container.reset();
        std::exchange(m_afterContainer, {})();
    });
    m_container->start();
}

void ShipJob::chooseEpisode()
{
    constexpr int randomSteps = 50;
    begin(ShipStage::Replay);
    if (!m_plan.request.replays.value_or(m_plan.project.allowsReplay))
        return resetOnly();
    if (m_plan.request.episode && m_plan.request.episode->stepCount() > 0)
        return replay(m_plan.request.episode);
    if (!m_plan.environment) {
        const QStringList kept = keptEpisodes(m_plan.project.folder);
        const Result<SharedEpisode> first = Episode::open(kept.value(0));
        if (kept.isEmpty())
            return resetOnly();
        log(compose("No steps were played by hand, so %1 is replayed.", kept.first().section('/', -1)));
        return first ? replay(*first) : finishWith(first.error());
    }
    log("No steps were played by hand, so a random episode is played here and then replayed.");
    m_client.reset(new InProcessClient(m_plan.environment, this));
    playRandomEpisode(*m_client, m_plan.environment->schemas["action"], 0, randomSteps,
                      [this](const Result<SharedEpisode> &played) {
                          if (played)
                              replay(*played);
                          else
                              finishWith(played.error());
                      });
}

void ShipJob::resetOnly()
{
    log("There is no episode to replay, so the container is only asked for a reset.");
    openContainer([this] {
        m_client->send({Request::Kind::Reset}, [this](const Result<Reply> &reply) {
            if (reply)
                finishPlaying("it resets; there is no episode to replay");
            else
                finishWith(reply.error());
        });
    });
}

void ShipJob::openContainer(std::function<void()> next)
{
    m_client = m_container->createClient(this);
    m_client->open([this, next = std::move(next)](const Result<Description> &opened) {
        if (opened)
            next();
        else
            finishWith(opened.error());
    });
}

void ShipJob::finishPlaying(const QString &note)
{
    stopContainerThen([this, note] {
        completeStage(note);
        push();
    });
}

void ShipJob::replay(const SharedEpisode &episode)
{
    const int steps = episode->stepCount();
    const auto replayed = [this, steps](Result<> outcome) {
        if (!outcome && outcome.error().code == ErrorCode::Mismatch) {
            outcome.error().hint =
                "The image does not behave like what was played. If the project has changed since, "
                "reload it and play again; otherwise check what the Dockerfile copies and runs.";
        }
        if (!outcome)
            return finishWith(outcome.error());
        log(compose("The reset and %1 gave the same results in the container.", counted(steps, "step")));
        finishPlaying(compose("%1 of %1 steps match", steps));
    };
    openContainer([this, episode, steps, replayed] {
        replayEpisode(Recorder::create(*m_client, m_plan.request.secrets),
                      {episode, steps, {true, m_plan.project.ignored}}, replayed);
    });
}

void ShipJob::push()
{
    if (m_plan.remoteImage.isEmpty())
        return end({});
    begin(ShipStage::Push);
    const auto pushed = [this](const ProcessExit &) {
        completeStage(m_plan.remoteImage);
        end({});
    };
    runEngine(docker::command({"tag", m_plan.image, m_plan.remoteImage}), docker::Operation::Push,
              Output::Hidden, [this, pushed](const ProcessExit &) {
                  runEngine(docker::command({"push", m_plan.remoteImage}), docker::Operation::Push,
                            Output::Logged, pushed);
              });
}

void ShipJob::runEngine(const Command &command, docker::Operation operation, Output output, Next next)
{
    m_process.reset(new ChildProcess(command, this));
    if (output == Output::Logged) {
        log("$ " + command.line());
        connect(m_process.get(), &ChildProcess::lineRead, this, &ShipJob::log);
    }
    connect(m_process.get(), &ChildProcess::finished, this,
            [this, operation, next = std::move(next)](const ProcessExit &exit) {
                m_process.reset();
                if (state() == State::Cancelling)
                    finishWith({ErrorCode::Cancelled});
                else if (exit.succeeded())
                    next(exit);
                else
                    finishWith(docker::explain(operation, exit, m_plan.remoteImage));
            });
}

void ShipJob::begin(ShipStage::Id stage)
{
    m_current = stage;
    m_stages[stage].status = Status::Running;
    emit progressed();
}

void ShipJob::completeStage(const QString &note)
{
    m_stages[m_current].status = Status::Done;
    m_stages[m_current].note = note;
    emit progressed();
}

void ShipJob::stopContainerThen(std::function<void()> next)
{
    m_client.reset();
    if (!m_container)
        return next();
    m_afterContainer = std::move(next);
    m_container->stop();
}

void ShipJob::finishWith(const Error &error)
{
    m_context.reset();
    stopContainerThen([this, error] {
        m_stages[m_current].status = state() == State::Cancelling ? Status::Cancelled : Status::Failed;
        m_stages[m_current].note.clear();
        emit progressed();
        end(Failure(m_plan.request.secrets->scrubbed(error)));
    });
}

} // namespace es
