#include "shipjob.h"

#include "projectmarks.h"

#include "core/base/text.h"
#include "core/base/userfolders.h"
#include "core/base/waiting.h"

namespace es {

using Status = ShipStage::Status;

std::vector<ShipStage> plannedStages(const ShipRequest &request)
{
    const auto status = [](bool runs) { return runs ? Status::Waiting : Status::Skipped; };
    const bool isSpace = request.destination == Destination::Space;
    std::vector<ShipStage> stages{{"Plan"},
                                  {"Check the environment", status(request.verify)},
                                  {"Build the image", status(request.verify || !isSpace)},
                                  {"Replay test episodes in the container", status(request.verify)}};
    if (request.destination == Destination::Registry)
        stages.push_back({"Push to the registry"});
    if (isSpace) {
        const Status live = status(request.space.waits && !request.space.opensPullRequest);
        stages.insert(stages.end(),
                      {{"Upload"}, {"Wait for the Space to build", live}, {"Play the live Space", live}});
    }
    return stages;
}

ShipJob::ShipJob(ShipRequest request, TrialChoices choices, QObject *parent)
    : Job(parent),
      m_request(std::move(request)),
      m_choices(std::move(choices)),
      m_stages(plannedStages(m_request))
{
    connect(&m_hub, &HubHttp::noted, this, &ShipJob::say);
    connect(&m_engine, &Engine::logged, this, &ShipJob::say);
    connect(&m_engine, &Engine::progressed, this, &ShipJob::report);
}

void ShipJob::askAboutAllRisks()
{
    allowQuestions();
    m_asksAboutAllRisks = true;
}

Task<> ShipJob::run()
{
    ES_AWAIT(const Result<> outcome, ship());
    m_folder.reset();
    ShipStage &last = m_stages[m_current];
    last.status = outcome ? Status::Done : state() == State::Cancelling ? Status::Cancelled : Status::Failed;
    if (!outcome)
        last.note.clear();
    emit progressed();
    co_return outcome ? outcome : Failure(explained(outcome.error()));
}

Task<> ShipJob::ship()
{
    ES_TRY(inStage(ShipStage::Plan, makePlan()));
    if (m_request.isDryRun)
        co_return {};
    ES_TRY(inStage(ShipStage::Check, checkProject()));
    ES_TRY(inStage(ShipStage::Build, build()));
    ES_TRY(inStage(ShipStage::Replay, playContainer()));
    ES_TRY(inStage(ShipStage::Send, m_plan->isForSpace() ? updateSpaces() : pushImage()));
    ES_TRY(inStage(ShipStage::Wait, waitForSpaces()));
    ES_RETURN(inStage(ShipStage::Play, playSpaces()));
}

Task<> ShipJob::inStage(ShipStage::Id stage, Task<> work)
{
    if (!runs(stage))
        co_return {};
    if (stage != m_current)
        m_stages[std::exchange(m_current, stage)].status = Status::Done;
    if (state() == State::Cancelling)
        co_return cancelled();
    m_stages[stage].status = Status::Running;
    emit progressed();
    co_return co_await work;
}

Task<> ShipJob::makePlan()
{
    ES_TRY_VALUE(ShipPlan made, inBackground([request = m_request, stop = stopToken()] {
                     return ShipPlan::make(request, stop);
                 }));
    m_plan = std::make_shared<const ShipPlan>(std::move(made));
    m_shipped.port = m_plan->port;
    if (runs(ShipStage::Check) && m_plan->project.manifestPath.isEmpty())
        m_stages[ShipStage::Check] = {m_stages[ShipStage::Check].title, Status::Skipped,
                                      "skipped: no manifest"};
    const Variables secrets = m_plan->secrets();
    for (const QString &name : secrets.keys())
        m_choices.secrets.set(name, secrets[name].toStdString());
    conceal(m_request.hub.token);
    report(counted(std::ssize(m_plan->files), "file"));

    Result<std::vector<SpacePlan>> spaces;
    if (m_plan->isForSpace() && !(m_request.isDryRun && m_request.hub.token.isEmpty())) {
        ES_AWAIT(spaces, planSpaces(&m_hub, m_plan));
    }
    m_spaces = spaces.value_or(std::vector<SpacePlan>());
    emit planned();
    ES_TRY(m_plan->checkLeaks());
    ES_TRY(spaces);
    if (m_request.isDryRun)
        co_return {};

    ES_TRY(awaitApproval());
    ES_TRY(passSecrets());
    if (m_plan->isForSpace())
        ES_TRY(checkSpacePlan());
    if (runs(ShipStage::Build))
        ES_TRY(findEngine());
    ES_TRY(stageFiles());
    if (runs(ShipStage::Replay) || runs(ShipStage::Play)) {
        ES_TRY_VALUE(m_episodes,
                     untilStopped(stopToken(),
                                  gatherEpisodes(m_plan, m_choices, std::bind_front(&ShipJob::say, this))));
    }
    co_return {};
}

Task<> ShipJob::awaitApproval()
{
    QStringList questions;
    for (const SpacePlan &space : m_spaces) {
        questions << (m_request.space.overwrites ? QString() : space.overwriting());
        if (m_asksAboutAllRisks && !m_request.space.opensPullRequest)
            questions << space.risks();
    }
    questions.removeAll(QString());
    if (questions.isEmpty())
        co_return {};
    ES_TRY_VALUE(const bool goesOn, ask(questions.join(' ')));
    if (goesOn)
        co_return {};
    if (allowsQuestions())
        cancel();
    co_return fail(ErrorCode::WouldOverwrite, questions.join(' '),
                   "Nothing was built or sent. Choose another name with --repo-id, or give --overwrite.");
}

Task<> ShipJob::checkSpacePlan()
{
    if (m_request.space.opensPullRequest && !m_spaces.front().changesFiles())
        co_return fail(ErrorCode::Failed, compose("No file differs from %1, so no pull request was opened.",
                                                  m_spaces.front().id));
    // Before the Space is created, so that a README which the Hub rejects leaves no empty one behind.
    ES_TRY_VALUE(const QStringList warnings,
                 m_hub.validateReadme(Repo::Kind::Space, m_plan->contentOf("README.md")));
    for (const QString &warning : warnings)
        say("About README.md, the Hub says: " + warning);
    co_return {};
}

Task<> ShipJob::findEngine()
{
    ES_AWAIT(const Result<> found, m_engine.probe());
    if (found || !m_plan->isForSpace() || state() == State::Cancelling)
        co_return found;
    say(found.error().message + " The image is not built and played here; the Hub builds its own.");
    for (const ShipStage::Id stage : {ShipStage::Build, ShipStage::Replay})
        m_stages[stage] = {m_stages[stage].title, Status::Skipped, "skipped: no Docker"};
    co_return {};
}

Task<> ShipJob::stageFiles()
{
    ES_TRY_VALUE(m_folder, makeScratchFolder("build"));
    std::optional<QSet<QString>> only;
    if (!runs(ShipStage::Build)) {
        only.emplace();
        for (const SpacePlan &space : m_spaces) {
            for (const QString &path : space.added + space.changed)
                only->insert(path);
        }
    }
    const auto stage = [plan = m_plan, folder = m_folder, only, stop = stopToken()] {
        return plan->stage(folder->path(), only, stop);
    };
    ES_TRY_VALUE(m_staged, inBackground(stage));
    co_return {};
}

Task<> ShipJob::build()
{
    const SpaceSettings settings = m_spaces.empty() ? SpaceSettings() : m_spaces.front().resulting;
    ES_TRY_VALUE(const Engine::Built built,
                 m_engine.build(m_plan->buildCommand(m_folder->path(), settings), m_plan->candidateImage()));
    m_imageId = built.id;
    m_shipped.imageBytes = built.bytes;
    report(compose("%1, %2", m_plan->image, byteSize(built.bytes)));
    if (!runs(ShipStage::Replay))
        ES_TRY(nameImage());
    co_return {};
}

Task<> ShipJob::nameImage()
{
    ES_TRY(m_engine.promote(m_imageId, m_plan->candidateImage(), m_plan->image));
    m_shipped.image = m_plan->image;
    co_return {};
}

Task<> ShipJob::pushImage()
{
    ES_TRY(m_engine.push(m_imageId, m_plan->remoteImage));
    m_shipped.image = m_plan->remoteImage;
    report(m_plan->remoteImage);
    co_return {};
}

Task<> ShipJob::updateSpaces()
{
    keepFolderMark(m_plan->project.folder);
    for (const SpacePlan &space : m_spaces) {
        const SpaceUpdate *update = &m_updates.emplace_back(m_hub, *m_plan, space, m_staged);
        connect(update, &SpaceUpdate::logged, this, &ShipJob::say);
        connect(update, &SpaceUpdate::progressed, this, [this](qint64 bytes, qint64 total) {
            // A count of bytes that is over at once would only flicker.
            if (total > 4 * limits::mebibyte)
                report(compose("%1 of %2", byteSize(bytes), byteSize(total)),
                       static_cast<double>(bytes) / static_cast<double>(total));
        });
    }
    for (SpaceUpdate &update : m_updates)
        ES_TRY(update.run());
    for (const SpaceUpdate &update : m_updates)
        m_shipped.links.append(update.link());
    if (!m_request.space.opensPullRequest)
        m_shipped.space = m_updates.front().info();
    const SpacePlan &first = m_spaces.front();
    report(first.changesFiles()
               ? compose("%1 sent, %2 removed", counted(first.added.size() + first.changed.size(), "file"),
                         first.removed.size())
               : QString("no file had changed"));
    co_return {};
}

QStringList ShipJob::createdSpaces() const
{
    QStringList ids;
    for (const SpaceUpdate &update : m_updates) {
        if (update.hasCreated())
            ids.append(update.plan().id);
    }
    return ids;
}

Task<> ShipJob::waitForSpaces()
{
    m_folder.reset();
    for (const SpaceUpdate &update : m_updates) {
        BuildWatch watch(m_hub, update.plan().id, update.info().sha, update.expectation());
        connect(&watch, &BuildWatch::logged, this, &ShipJob::say);
        connect(&watch, &BuildWatch::stageRead, this, [this](const QString &text) { report(text); });
        ES_TRY(watch.run());
        report("built");
    }
    co_return {};
}

bool ShipJob::runs(ShipStage::Id stage) const
{
    return std::cmp_less(static_cast<int>(stage), m_stages.size())
           && m_stages[stage].status != Status::Skipped;
}

void ShipJob::report(const QString &note, double progress)
{
    ShipStage &stage = m_stages[m_current];
    // An upload reports every few kilobytes.
    if (std::exchange(stage.note, note) == note)
        return;
    stage.progress = progress < 0 ? stage.progress : progress;
    emit progressed();
}

void ShipJob::say(const QString &line)
{
    log(m_choices.secrets.scrubbed(line));
}

Error ShipJob::explained(Error error) const
{
    if (state() == State::Cancelling)
        error = cancelled().value();
    QStringList hints{error.hint};
    for (const SpaceUpdate &update : m_updates) {
        // Once the upload is over, the error of a build or a play says enough.
        if (m_current == ShipStage::Send || error.code == ErrorCode::Cancelled)
            hints.append(update.account());
    }
    if (m_updates.empty() && error.code == ErrorCode::Cancelled
        && m_request.destination == Destination::Space)
        hints.append("Nothing was changed on the Hub.");
    error.hint = hints.join(' ').trimmed();
    return m_choices.secrets.scrubbed(error);
}

} // namespace es
