#include "shipjob.h"

#include "projectmarks.h"

#include "core/base/background.h"
#include "core/base/steps.h"
#include "core/base/text.h"
#include "core/base/userfolders.h"
#include "core/runner/dockerrunner.h"
#include "core/runner/spacerunner.h"

namespace es {

using Status = ShipStage::Status;

std::vector<ShipStage> plannedStages(const ShipRequest &request)
{
    const auto status = [](bool runs) { return runs ? Status::Waiting : Status::Skipped; };
    const bool isSpace = request.destination == Destination::Space;
    std::vector<ShipStage> stages{{"Plan"},
                                  {"Check the environment", status(request.verify)},
                                  {"Build the image", status(request.verify || !isSpace)},
                                  {"Replay kept episodes in the container", status(request.verify)}};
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
      m_stages(plannedStages(m_request)),
      m_hub(m_request.hub, this)
{
    connect(&m_hub, &HubHttp::noted, this, &ShipJob::say);
    connect(&m_engine, &Engine::logged, this, &ShipJob::say);
    connect(&m_engine, &Engine::progressed, this, &ShipJob::report);
}

void ShipJob::run()
{
    std::vector<AsyncStep> steps;
    for (const Part part : {&ShipJob::readProject, &ShipJob::readSpaces})
        steps.push_back(inStage(ShipStage::Plan, part));
    if (!m_request.isDryRun) {
        for (const Part part : {&ShipJob::awaitApproval, &ShipJob::passSecrets, &ShipJob::checkPlan,
                                &ShipJob::findEngine, &ShipJob::stageFiles, &ShipJob::findEpisodes})
            steps.push_back(inStage(ShipStage::Plan, part));
        steps.insert(steps.end(), {inStage(ShipStage::Check, &ShipJob::checkProject),
                                   inStage(ShipStage::Check, &ShipJob::judgeCheck),
                                   inStage(ShipStage::Build, &ShipJob::build),
                                   inStage(ShipStage::Replay, &ShipJob::playContainer),
                                   inStage(ShipStage::Replay, &ShipJob::nameImage),
                                   inStage(ShipStage::Send, &ShipJob::send),
                                   inStage(ShipStage::Wait, &ShipJob::waitForSpaces),
                                   inStage(ShipStage::Play, &ShipJob::playSpaces)});
    }
    runSteps(std::move(steps), std::bind_front(&ShipJob::finish, this));
}

void ShipJob::interrupt()
{
    m_stop.request_stop();
    m_engine.cancel();
    m_hub.cancel();
    if (m_checking)
        m_checking->cancel();
    if (m_trial)
        m_trial->cancel();
    if (m_answer)
        std::exchange(m_answer, nullptr)(fail(ErrorCode::Cancelled, {}));
}

void ShipJob::approve()
{
    if (m_answer)
        std::exchange(m_answer, nullptr)({});
}

void ShipJob::readProject(const Callback<> &done)
{
    compute(
        this, true,
        [request = m_request, stop = m_stop.get_token()] { return ShipPlan::make(request, stop); },
        onSuccess(done, [this, done](ShipPlan plan) {
            m_plan = std::make_shared<const ShipPlan>(std::move(plan));
            m_shipped.port = m_plan->port;
            if (runs(ShipStage::Check) && m_plan->project.manifestPath.isEmpty())
                m_stages[ShipStage::Check] = {m_stages[ShipStage::Check].title, Status::Skipped,
                                              "skipped: no manifest"};
            const Variables secrets = m_plan->secrets();
            for (const auto &[name, value] : secrets.asKeyValueRange())
                m_choices.secrets.set(name, value.toStdString());
            conceal(m_request.hub.token);
            report(counted(std::ssize(m_plan->files), "file"));
            done({});
        }));
}

void ShipJob::readSpaces(const Callback<> &done)
{
    const Callback<> announce = [this, done](const Result<> &compared) {
        emit planned();
        done(m_plan->checkLeaks().and_then([&] { return compared; }));
    };
    if (m_plan->isForSpace() && !(m_request.isDryRun && m_request.hub.token.isEmpty()))
        planSpaces(m_hub, m_plan, m_stop.get_token(), storeIn(m_spaces, announce));
    else
        announce({});
}

void ShipJob::awaitApproval(const Callback<> &done)
{
    QStringList questions;
    for (const SpacePlan &space : m_spaces) {
        questions << (m_request.space.overwrites ? QString() : space.overwriting());
        if (m_asking == Asking::AboutAllRisks && !m_request.space.opensPullRequest)
            questions << space.risks();
    }
    questions.removeAll(QString());
    if (questions.isEmpty())
        return done({});
    if (m_asking != Asking::Never)
        return ask(questions.join(' '), done);
    done(fail(ErrorCode::WouldOverwrite, questions.join(' '),
              "Nothing was built or sent. Choose another name with --repo-id, or give --overwrite."));
}

void ShipJob::ask(const QString &question, const Callback<> &done)
{
    m_question = question;
    m_answer = done;
    emit progressed();
}

void ShipJob::checkPlan(const Callback<> &done)
{
    if (!m_plan->isForSpace())
        return done({});
    if (m_request.space.opensPullRequest && !m_spaces.front().changesFiles())
        return done(fail(ErrorCode::Failed, compose("No file differs from %1, so no pull request was opened.",
                                                    m_spaces.front().id)));
    // Before the Space is created, so that a README which the Hub rejects leaves no empty one behind.
    m_hub.validateReadme(Repo::Kind::Space, m_plan->contentOf("README.md"),
                         onSuccess(done, [this, done](const QStringList &warnings) {
                             for (const QString &warning : warnings)
                                 say("About README.md, the Hub says: " + warning);
                             done({});
                         }));
}

void ShipJob::findEngine(const Callback<> &done)
{
    if (!runs(ShipStage::Build))
        return done({});
    m_engine.probe([this, done](const Result<> &found) {
        if (found || !m_plan->isForSpace() || state() == State::Cancelling)
            return done(found);
        say(found.error().message + " The image is not built and played here; the Hub builds its own.");
        for (const ShipStage::Id stage : {ShipStage::Build, ShipStage::Replay})
            m_stages[stage] = {m_stages[stage].title, Status::Skipped, "skipped: no Docker"};
        done({});
    });
}

void ShipJob::stageFiles(const Callback<> &done)
{
    const auto scratch = makeScratchFolder("build");
    if (!scratch)
        return done(Failure(scratch.error()));
    m_folder = *scratch;
    std::optional<QSet<QString>> only;
    if (!runs(ShipStage::Build)) {
        only.emplace();
        for (const SpacePlan &space : m_spaces) {
            for (const QString &path : space.added + space.changed)
                only->insert(path);
        }
    }
    compute(
        this, true,
        [plan = m_plan, folder = m_folder, only, stop = m_stop.get_token()] {
            return plan->stage(folder->path(), only, stop);
        },
        storeIn(m_staged, done));
}

void ShipJob::findEpisodes(const Callback<> &done)
{
    if (!runs(ShipStage::Replay) && !runs(ShipStage::Play))
        return done({});
    gatherEpisodes(*m_plan, m_choices, this, std::bind_front(&ShipJob::say, this), storeIn(m_episodes, done));
}

void ShipJob::build(const Callback<> &done)
{
    const SpaceSettings settings = m_spaces.empty() ? SpaceSettings() : m_spaces.front().resulting;
    m_engine.build(m_plan->buildCommand(m_folder->path(), settings), m_plan->candidateImage(),
                   onSuccess(done, [this, done](const Engine::Built &built) {
                       m_imageId = built.id;
                       m_shipped.imageBytes = built.bytes;
                       report(compose("%1, %2", m_plan->image, byteSize(built.bytes)));
                       runs(ShipStage::Replay) ? done({}) : nameImage(done);
                   }));
}

void ShipJob::nameImage(const Callback<> &done)
{
    m_engine.promote(m_imageId, m_plan->candidateImage(), m_plan->image, onSuccess(done, [this, done] {
                         m_shipped.image = m_plan->image;
                         done({});
                     }));
}

void ShipJob::playContainer(const Callback<> &done)
{
    DockerRunner::Container container{m_imageId, m_plan->project.variables, m_plan->port};
    container.variables.insert(m_choices.variables);
    if (m_plan->isForSpace()) {
        const SpacePlan &space = m_spaces.front();
        container.user = "1000";
        container.variables = space.resulting.variables;
        container.variables.insert(space.resulting.secrets);
        container.variables.insert(
            {{"SPACE_ID", space.id}, {"SPACE_HOST", usualSubdomain(space.id) + ".hf.space"}});
    }
    report("starting the container");
    playTrial(Owned<Runner>(new DockerRunner(container, {}, this)), m_episodes,
              [this, done](Result<> outcome) {
                  if (!outcome && outcome.error().code == ErrorCode::Mismatch) {
                      outcome.error().hint =
                          "If the rules were meant to change, play again, or accept the kept episodes with "
                          "\"envctl test --accept\". Otherwise check the variables, and what the Dockerfile "
                          "copies and runs.";
                  } else if (!outcome && m_plan->isForSpace()) {
                      outcome.error().hint += compose(" It ran as the Space would: as user 1000, and reached "
                                                      "on port %1 (--app-port sets another).",
                                                      m_plan->port);
                  }
                  if (!outcome) {
                      outcome.error().message.replace(m_imageId, m_plan->candidateImage());
                      outcome.error().hint += compose(" The image is kept as %1, and %2 is as it was.",
                                                      m_plan->candidateImage(), m_plan->image);
                  }
                  done(outcome);
              });
}

void ShipJob::send(const Callback<> &done)
{
    if (!m_plan->isForSpace()) {
        return m_engine.push(m_imageId, m_plan->remoteImage, onSuccess(done, [this, done] {
                                 m_shipped.image = m_plan->remoteImage;
                                 report(m_plan->remoteImage);
                                 done({});
                             }));
    }
    keepFolderMark(m_plan->project.folder);
    for (const SpacePlan &space : m_spaces) {
        const SpaceUpdate *update =
            m_updates.emplace_back(new SpaceUpdate(m_hub, *m_plan, space, m_staged, this)).get();
        connect(update, &SpaceUpdate::logged, this, &ShipJob::say);
        connect(update, &SpaceUpdate::progressed, this, [this](qint64 bytes, qint64 total) {
            // A count of bytes that is over at once would only flicker.
            if (total > 4 * limits::mebibyte)
                report(compose("%1 of %2", byteSize(bytes), byteSize(total)),
                       static_cast<double>(bytes) / static_cast<double>(total));
        });
    }
    forEachSpace(&SpaceUpdate::start, onSuccess(done, [this, done] {
        const SpacePlan &first = m_spaces.front();
        for (const Owned<SpaceUpdate> &update : m_updates)
            m_shipped.links.append(update->link());
        if (!m_request.space.opensPullRequest)
            m_shipped.space = m_updates.front()->info();
        report(first.changesFiles()
                   ? compose("%1 sent, %2 removed",
                             counted(first.added.size() + first.changed.size(), "file"), first.removed.size())
                   : QString("no file had changed"));
        done({});
    }));
}

QStringList ShipJob::createdSpaces() const
{
    QStringList ids;
    for (const Owned<SpaceUpdate> &update : m_updates) {
        if (update->hasCreated())
            ids.append(update->plan().id);
    }
    return ids;
}

void ShipJob::waitForSpaces(const Callback<> &done)
{
    m_folder.reset();
    forEachSpace(
        [this](SpaceUpdate &update, const Callback<> &next) {
            m_watch.reset(
                new BuildWatch(m_hub, update.plan().id, update.info().sha, update.expectation(), this));
            connect(m_watch.get(), &BuildWatch::logged, this, &ShipJob::say);
            connect(m_watch.get(), &BuildWatch::stageRead, this,
                    [this](const QString &text) { report(text); });
            m_watch->start(onSuccess(next, [this, next] {
                report("built");
                next({});
            }));
        },
        done);
}

void ShipJob::playSpaces(const Callback<> &done)
{
    const std::vector<TrialEpisode> first(m_episodes.begin(),
                                          m_episodes.begin() + (m_episodes.empty() ? 0 : 1));
    forEachSpace(
        [this, first](SpaceUpdate &update, const Callback<> &next) {
            playTrial(Owned<Runner>(new SpaceRunner(update.plan().id, m_request.hub, {}, this)), first,
                      [this, next](const Result<> &outcome) {
                          if (outcome || outcome.error().code != ErrorCode::Mismatch || m_request.verify)
                              return next(outcome);
                          say(outcome.error().summary());
                          report("it plays, with other results");
                          next({});
                      });
        },
        done);
}

void ShipJob::playTrial(Owned<Runner> runner, const std::vector<TrialEpisode> &episodes,
                        const Callback<> &done)
{
    const qint64 count = std::ssize(episodes);
    m_trial.reset(new Trial(std::move(runner), episodes, m_choices.secrets, this));
    connect(m_trial.get(), &Trial::logged, this, &ShipJob::say);
    connect(m_trial.get(), &Trial::progressed, this, [this, count](int finished) {
        report(compose("episode %1 of %2", finished + 1, count), finished / static_cast<double>(count));
    });
    m_trial->start([this, count, done](const Result<> &outcome) {
        m_shipped.description = m_trial->description();
        m_shipped.episode = m_episodes.empty() ? nullptr : m_episodes.front().episode;
        m_trial.reset();
        report(count == 0 ? QString("it resets; there is no episode to replay")
                          : compose("%1 of %1 match", count));
        done(outcome);
    });
}

void ShipJob::forEachSpace(const std::function<void(SpaceUpdate &, const Callback<> &)> &work,
                           const Callback<> &done)
{
    std::vector<AsyncStep> steps;
    steps.reserve(m_updates.size());
    for (const Owned<SpaceUpdate> &update : m_updates) {
        steps.emplace_back([this, work, space = update.get()](const Callback<> &next) {
            if (state() == State::Cancelling)
                return next(fail(ErrorCode::Cancelled, {}));
            work(*space, next);
        });
    }
    runSteps(std::move(steps), done);
}

AsyncStep ShipJob::inStage(ShipStage::Id stage, Part part)
{
    return [this, stage, part](const Callback<> &done) {
        if (!runs(stage))
            return done({});
        if (stage != m_current)
            m_stages[std::exchange(m_current, stage)].status = Status::Done;
        if (state() == State::Cancelling)
            return done(fail(ErrorCode::Cancelled, {}));
        m_stages[stage].status = Status::Running;
        emit progressed();
        (this->*part)(done);
    };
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

void ShipJob::finish(Result<> outcome)
{
    m_folder.reset();
    ShipStage &last = m_stages[m_current];
    last.status = outcome ? Status::Done : state() == State::Cancelling ? Status::Cancelled : Status::Failed;
    if (!outcome) {
        last.note.clear();
        Error &error = outcome.error();
        if (state() == State::Cancelling)
            error = {ErrorCode::Cancelled};
        QStringList accounts;
        for (const Owned<SpaceUpdate> &update : m_updates) {
            // Once the upload is over, the error of a build or a play says enough.
            if (m_current == ShipStage::Send || error.code == ErrorCode::Cancelled)
                accounts.append(update->account());
        }
        if (accounts.isEmpty() && error.code == ErrorCode::Cancelled
            && m_request.destination == Destination::Space)
            accounts.append("Nothing was changed on the Hub.");
        error.message = m_choices.secrets.scrubbed(error.message);
        error.hint =
            m_choices.secrets.scrubbed(QStringList(QStringList(error.hint) + accounts).join(' ').trimmed());
    }
    emit progressed();
    end(outcome);
}

} // namespace es
