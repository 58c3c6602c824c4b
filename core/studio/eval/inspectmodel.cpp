#include "inspectmodel.h"

#include "core/base/files.h"
#include "core/inspect/taskfile.h"

#include <QDir>

namespace es {

InspectModel::InspectModel(OpenTarget &openTarget, PolicyChoice &keys)
    : m_openTarget(openTarget), m_keys(keys)
{
    m_choices.model = openTarget.user().settings.value("inspect/model").toString();
    m_choices.address = openTarget.user().settings.value("inspect/address").toString();
    connect(&openTarget, &OpenTarget::opened, this, &InspectModel::followTarget);
    connect(&openTarget, &OpenTarget::closing, this, [this] { m_proposed.reset(); });
    followTarget();
}

QString InspectModel::settingFor(const char *name) const
{
    return Settings::keyFor("inspect", m_target, name);
}

void InspectModel::followTarget()
{
    if (!m_openTarget.target() || std::exchange(m_target, m_openTarget.target()->text()) == m_target)
        return;
    Choices choices;
    choices.model = m_choices.model;
    choices.address = m_choices.address;
    choices.task = m_openTarget.user().settings.value(settingFor("task")).toString();
    choices.usesOwnTask = !choices.task.isEmpty();
    choices.rows = m_openTarget.user().settings.value(settingFor("rows")).toString();
    m_choices = choices;
    emit choicesChanged();
    emit changed();
}

void InspectModel::remember()
{
    Settings &settings = m_openTarget.user().settings;
    settings.setValue("inspect/model", m_choices.model);
    settings.setValue("inspect/address", m_choices.address);
    settings.setValue(settingFor("task"), m_choices.usesOwnTask ? m_choices.task : QString());
    settings.setValue(settingFor("rows"), m_choices.rows);
}

Result<EvalRequest> InspectModel::request() const
{
    if (m_choices.usesOwnTask ? m_choices.task.trimmed().isEmpty() : m_target.isEmpty())
        return fail(ErrorCode::Usage, "There is no task to run.",
                    "Choose one of yours, or open an environment.");
    EvalRequest made{m_target.isEmpty() ? TargetSpec{.builtIns = m_openTarget.user().builtIns}
                                        : m_openTarget.spec()};
    made.targetName = m_target;
    made.usesInspect = true;
    made.dataFolder = m_openTarget.user().dataFolder;
    EvalConfig &config = made.config;
    const auto set = [&](const char *key, const QString &text, bool isNumber = false) {
        if (!text.trimmed().isEmpty())
            config.parameters[key] = isNumber ? Json(text.toULongLong()) : Json(text.trimmed().toStdString());
    };
    set("model", m_choices.model);
    set("model_base_url", m_choices.address);
    if (m_choices.usesOwnTask) {
        set("task", m_choices.task);
    } else {
        set("rows", m_choices.rows);
        set("scorer", m_choices.scorer);
        set("episodes", m_choices.episodes, true);
        set("seed", m_choices.seed, true);
        set("max_steps", m_choices.maxSteps, true);
        if (const Json reset = m_openTarget.play().resetForAnyTask(); !reset.empty())
            config.parameters["reset"] = reset;
    }
    return addPairs(config.parameters, m_choices.more.split('\n')).map([&] { return made; });
}

Result<Command> InspectModel::command() const
{
    // With the plan's parameters, whose paths are absolute and whose secrets are placeholders.
    ES_ASSIGN_OR_RETURN(const InspectPlan planned, plan());
    EvalRequest shown = *request();
    shown.config.parameters = planned.parameters;
    if (!planned.task.isEmpty())
        shown.config.parameters["task"] = planned.task.toStdString();
    return commandFor(shown);
}

QString InspectModel::ownTaskFile() const
{
    const QString task = m_choices.task.trimmed();
    const QString file = task.endsWith(".py") ? task : task.section('@', 0, -2);
    return file.endsWith(".py") ? absolutePath(file) : QString();
}

QString InspectModel::suggestedTaskPath() const
{
    const Target &target = *m_openTarget.target();
    return QDir(target.projectFolder().isEmpty() ? QDir::homePath() : target.location)
        .filePath(TaskFile::make(target, {}).name);
}

bool InspectModel::writeTask(const QString &path)
{
    const Result<> written = plan().and_then([&](const InspectPlan &made) {
        return made.target ? TaskFile::make(*made.target, made.parameters).writeTo(path)
                           : fail(ErrorCode::Usage, "A task is written for the open environment.");
    });
    if (!written) {
        setProblem(written.error());
        return false;
    }
    m_choices.usesOwnTask = true;
    m_choices.task = path + "@play";
    m_problem.reset();
    remember();
    emit choicesChanged();
    emit changed();
    return true;
}

void InspectModel::start()
{
    if (isBusy())
        return;
    if (m_openTarget.status() == OpenTarget::Status::Untrusted)
        return setProblem({ErrorCode::PermissionDenied, "Evaluating would run this project's code.",
                           "Trust the project first."});
    const Result<InspectPlan> made = plan();
    if (!made)
        return setProblem(made.error());
    remember();
    m_proposed = *made;
    // Without a model, the job has only an error to give.
    if (hasMember(made->parameters, "model"))
        emit asked(made->sizeText());
    else
        approve();
}

void InspectModel::approve()
{
    std::optional<InspectPlan> made = std::exchange(m_proposed, std::nullopt);
    if (!made || isBusy())
        return;
    m_problem.reset();

    // A stored key is for its provider, and not for an address that was typed here.
    const PolicySettings model{.text = textOf(member(made->parameters, "model"))};
    if (!model.isModel() || model.kind() == PolicySettings::Kind::Address
        || hasMember(made->parameters, "model_base_url"))
        return launch(std::move(*made));
    m_readingKey.start(
        m_keys.withKey(model), [this, request = *made](const Result<PolicySettings> &keyed) mutable {
            if (!keyed->key.isEmpty())
                request.variables.insert(keyed->text.section('/', 0, 0).toUpper() + "_API_KEY", keyed->key);
            launch(std::move(request));
        });
    emit changed();
}

void InspectModel::launch(InspectPlan request)
{
    // The server may allow one session. Any other target is played on a second copy.
    if (request.target && request.target->isShared())
        m_openTarget.play().hangUp();
    follow(new InspectJob(std::move(request), this), true);
}

void InspectModel::openLog(const QString &path)
{
    if (isBusy())
        return;
    m_problem.reset();
    follow(new InspectJob(path, InspectPlan().python, this), false);
}

void InspectModel::follow(InspectJob *job, bool isRun)
{
    m_job.reset(job);
    connect(job, &Job::progressed, this, &InspectModel::changed);
    connect(job, &Job::logged, this, &InspectModel::logged);
    connect(job, &Job::ended, this, [this, job, isRun] {
        Result<> outcome = job->outcome();
        m_log.reset();
        if (!job->logs().empty()) {
            m_log = job->logs().front();
            outcome = outcome.and_then([this] { return m_log->outcome(); });
        }
        if (!outcome)
            m_problem = outcome.error();
        m_job.reset();
        emit logChanged();
        emit changed();
        if (isRun) {
            listLogs();
            emit finished();
        }
    });
    job->start();
    if (isRun) {
        m_log.reset();
        emit logChanged();
    }
    emit changed();
}

void InspectModel::cancel()
{
    m_readingKey.drop();
    if (m_job)
        m_job->cancel();
    emit changed();
}

void InspectModel::listLogs()
{
    m_listing.run(
        true, [folder = logFolder(), known = m_earlier] { return listInspectLogs(folder, known); },
        [this](std::vector<ListedLog> logs) {
            m_earlier = std::move(logs);
            emit changed();
        });
}

QString InspectModel::activity() const
{
    if (!m_job)
        return m_readingKey.isRunning() ? "Reading the key" : QString();
    return m_job->state() == Job::State::Cancelling ? "Stopping"
           : m_job->activity().isEmpty()            ? "Starting"
                                                    : m_job->activity();
}

void InspectModel::setProblem(const Error &error)
{
    m_problem = error;
    emit changed();
}

} // namespace es
