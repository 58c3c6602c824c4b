#include "inspectsession.h"

#include "secondcopy.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/inspect/taskfile.h"

#include <QDir>

namespace es {

InspectSession::InspectSession(Workspace &workspace, PolicyChoice &keys)
    : m_workspace(workspace), m_keys(keys)
{
    m_choices.model = workspace.settings().value("inspect/model").toString();
    m_choices.address = workspace.settings().value("inspect/address").toString();
    connect(&workspace, &Workspace::opened, this, &InspectSession::followTarget);
    connect(&workspace, &Workspace::closing, this, [this] { m_proposed.reset(); });
    followTarget();
}

QString InspectSession::settingFor(const char *name) const
{
    return Settings::keyFor("inspect", m_target, name);
}

void InspectSession::followTarget()
{
    if (!m_workspace.target() || std::exchange(m_target, m_workspace.target()->text()) == m_target)
        return;
    Choices choices;
    choices.model = m_choices.model;
    choices.address = m_choices.address;
    choices.task = m_workspace.settings().value(settingFor("task")).toString();
    choices.usesOwnTask = !choices.task.isEmpty();
    choices.rows = m_workspace.settings().value(settingFor("rows")).toString();
    m_choices = choices;
    emit choicesChanged();
    emit changed();
}

void InspectSession::remember()
{
    Settings &settings = m_workspace.settings();
    settings.setValue("inspect/model", m_choices.model);
    settings.setValue("inspect/address", m_choices.address);
    settings.setValue(settingFor("task"), m_choices.usesOwnTask ? m_choices.task : QString());
    settings.setValue(settingFor("rows"), m_choices.rows);
}

Result<InspectRequest> InspectSession::request() const
{
    if (m_choices.usesOwnTask ? m_choices.task.trimmed().isEmpty() : m_target.isEmpty())
        return fail(ErrorCode::Usage, "There is no task to run.",
                    "Choose one of yours, or open an environment.");
    EvalConfig config;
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
        if (const Json reset = unseededReset(m_workspace.play()); !reset.empty())
            config.parameters["reset"] = reset;
    }
    return addPairs(config.parameters, m_choices.more.split('\n')).and_then([&] {
        return InspectRequest::make(config, m_target, m_workspace.builtIns(),
                                    m_target.isEmpty() ? Secrets() : *m_workspace.secrets());
    });
}

Result<Command> InspectSession::command() const
{
    return request().map([](const InspectRequest &made) {
        static const QMap<QString, QString> flags{
            {"model", "--model"},         {"model_base_url", "--model-base-url"},
            {"rows", "--dataset"},        {"scorer", "--scorer"},
            {"episodes", "--episodes"},   {"seed", "--seed"},
            {"max_steps", "--max-steps"}, {"reset", "--reset"}};
        Command command{"envctl", {"eval"}};
        if (made.target)
            command.arguments << made.target->text();
        command.arguments << "--harness" << "inspect";
        if (!made.task.isEmpty())
            command.arguments << "--task" << made.task;
        for (const auto &entry : made.parameters.items()) {
            if (const QString key = toQString(entry.key()); flags.contains(key) && !entry.value().is_array())
                command.arguments << flags[key] << plainText(entry.value());
            else
                command.arguments << "-P" << key + '=' + jsonText(entry.value());
        }
        return command;
    });
}

QString InspectSession::ownTaskFile() const
{
    const QString task = m_choices.task.trimmed();
    const QString file = task.endsWith(".py") ? task : task.section('@', 0, -2);
    return file.endsWith(".py") ? absolutePath(file) : QString();
}

QString InspectSession::suggestedTaskPath() const
{
    const Target &target = *m_workspace.target();
    return QDir(target.kind == Target::Kind::Project ? target.location : QDir::homePath())
        .filePath(TaskFile::make(target, {}).name);
}

bool InspectSession::writeTask(const QString &path)
{
    const Result<> written = request().and_then([&](const InspectRequest &made) {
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

void InspectSession::start()
{
    if (isBusy())
        return;
    if (m_workspace.status() == Workspace::Status::Untrusted)
        return setProblem({ErrorCode::PermissionDenied, "Evaluating would run this project's code.",
                           "Trust the project first."});
    Result<InspectRequest> made = request();
    if (!made)
        return setProblem(made.error());
    remember();
    made->logFolder = logFolder();
    if (made->target) {
        made->connection = m_workspace.connections().to(m_target);
        made->options = optionsForCopy(m_workspace);
    }
    m_proposed = *made;
    // Without a model, the job has only an error to give.
    if (hasMember(made->parameters, "model"))
        emit asked(made->sizeText());
    else
        approve();
}

void InspectSession::approve()
{
    std::optional<InspectRequest> made = std::exchange(m_proposed, std::nullopt);
    if (!made || isBusy())
        return;
    m_problem.reset();

    // A stored key is for its provider, and not for an address that was typed here.
    const PolicySettings model{.text = textOf(member(made->parameters, "model"))};
    if (!model.isModel() || model.kind() == PolicySettings::Kind::Address
        || hasMember(made->parameters, "model_base_url"))
        return launch(std::move(*made));
    m_isDue = true;
    emit changed();
    m_keys.addKey(
        model, this, [this, request = *made, start = ++m_starts](const PolicySettings &keyed) mutable {
            if (start != m_starts || !std::exchange(m_isDue, false))
                return;
            if (!keyed.key.isEmpty())
                request.variables.insert(keyed.text.section('/', 0, 0).toUpper() + "_API_KEY", keyed.key);
            launch(std::move(request));
        });
}

void InspectSession::launch(InspectRequest request)
{
    // The server may allow one session. Any other target is played on a second copy.
    if (request.target && request.target->isShared())
        m_workspace.play().hangUp();
    follow(new InspectJob(std::move(request), this), true);
}

void InspectSession::openLog(const QString &path)
{
    if (isBusy())
        return;
    m_problem.reset();
    follow(new InspectJob(path, InspectRequest().python, this), false);
}

void InspectSession::follow(InspectJob *job, bool isRun)
{
    m_job.reset(job);
    connect(job, &Job::progressed, this, &InspectSession::changed);
    connect(job, &Job::logged, this, &InspectSession::logged);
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

void InspectSession::cancel()
{
    m_isDue = false;
    if (m_job)
        m_job->cancel();
    emit changed();
}

void InspectSession::listLogs()
{
    m_listing.run(
        true, [folder = logFolder(), known = m_earlier] { return listInspectLogs(folder, known); },
        [this](std::vector<ListedLog> logs) {
            m_earlier = std::move(logs);
            emit changed();
        });
}

QString InspectSession::activity() const
{
    if (!m_job)
        return m_isDue ? "Reading the key" : QString();
    return m_job->state() == Job::State::Cancelling ? "Stopping"
           : m_job->activity().isEmpty()            ? "Starting"
                                                    : m_job->activity();
}

void InspectSession::setProblem(const Error &error)
{
    m_problem = error;
    emit changed();
}

} // namespace es
