#include "inspectjob.h"

#include "taskfile.h"

#include "core/base/durations.h"
#include "core/base/text.h"
#include "core/base/waiting.h"

namespace es {

InspectJob::InspectJob(InspectPlan plan, QObject *parent) : Job(parent), m_plan(std::move(plan))
{
    Variables keys = ownCredentials();
    for (const QString &name : m_plan.variables.keys())
        keys.insert(name, m_plan.variables.value(name));
    for (const QString &value : distinctiveValuesOf(keys))
        conceal(value);
}

InspectJob::InspectJob(QString logPath, const QString &python, QObject *parent)
    : Job(parent), m_logPath(std::move(logPath))
{
    m_plan.python = python;
}

Json InspectJob::result() const
{
    if (m_logPath.isEmpty())
        return m_plan.config(m_driver->versions()).resultWith(scoresOf(m_logs));
    const InspectLog &log = m_logs.front();
    return EvalConfig{
        "InspectAIHarness", log.version, Json::object(), log.task, {{"model", log.model.toStdString()}}}
        .resultWith(scoresOf(m_logs));
}

Task<> InspectJob::run()
{
    if (InspectLog::isArchive(m_logPath))
        ES_RETURN(drive({{"convert", m_logPath.toStdString()}}, {}, stopToken()));
    if (!m_logPath.isEmpty())
        ES_RETURN(untilStopped(stopToken(), readLogs({m_logPath})));
    if (const Json &model = member(m_plan.parameters, "model"); model.is_null() || isEmptyText(model))
        co_return fail(ErrorCode::Usage, "Inspect needs a model.",
                       "Name one as PROVIDER/NAME, such as openai/gpt-4o-mini or hf/OWNER/NAME.");
    log(m_plan.sizeText());
    if (!m_plan.target) {
        ES_AWAIT(const Result<> outcome, evaluate(stopToken()));
        co_return outcome ? outcome : Failure(m_target.secrets()->scrubbed(outcome.error()));
    }
    setActivity("Starting " + m_plan.target->shortName());
    RunOptions options = m_plan.spec.options;
    options.needsUrl = true;
    m_target.configure(options, m_plan.spec.connection);
    connect(&m_target, &RunningTarget::logged, this, &InspectJob::log);
    ES_AWAIT(const Result<> outcome,
             m_target.use(RunPurpose::Sampling, stopToken(), std::bind_front(&InspectJob::evaluate, this)));
    if (!m_target.fileChanges().isEmpty())
        log(m_target.fileChanges().summary());
    co_return outcome;
}

Task<> InspectJob::evaluate(std::stop_token stop)
{
    QString task = m_plan.task;
    if (task.isEmpty()) {
        ES_TRY_VALUE(const QString path, TaskFile::make(*m_plan.target, m_plan.parameters).writeToCache());
        task = path + "@play";
    }
    Json parameters = m_plan.parameters;
    parameters["task"] = task.toStdString();
    if (member(parameters, "log_dir").is_null())
        parameters["log_dir"] = m_plan.logFolder.toStdString();
    if (m_plan.target)
        parameters["env_url"] = m_target.url().toString().toStdString();
    ES_RETURN(drive({{"parameters", parameters}}, variablesForTask(), stop));
}

QProcessEnvironment InspectJob::variablesForTask() const
{
    QProcessEnvironment variables = m_plan.variables;
    const Secrets &secrets = *m_target.secrets();
    for (const QString &name : Secrets::namesIn(dumpJson(m_plan.parameters))) {
        if (secrets.has(name))
            variables.insert(Secrets::variableFor(name),
                             plainText(secrets.reveal(Secrets::placeholder(name))));
    }
    if (!m_plan.target)
        return variables;
    Json headers = Json::object();
    QStringList concealed;
    for (const auto &[name, value] : m_target.connection().headers) {
        headers[name.toStdString()] = value.toStdString();
        if (const QString text = QString::fromUtf8(value);
            name.toLower() == "authorization" || secrets.scrubbed(text) != text)
            concealed.append(text.section(' ', -1));
    }
    concealed += secrets.recognisableValues();
    variables.insert("ENVSTUDIO_URL", m_target.url().toString());
    variables.insert("ENVSTUDIO_HEADERS", jsonText(headers));
    variables.insert("ENVSTUDIO_CONCEALED", jsonText(jsonList(concealed)));
    variables.insert("ENVSTUDIO_REPLY_SECONDS", toQString(toSeconds(m_target.connection().replyTime)));
    return variables;
}

Task<> InspectJob::drive(Json request, QProcessEnvironment variables, std::stop_token stop)
{
    m_driver.emplace(std::move(request), m_plan.python, variables, nullptr);
    connect(&*m_driver, &Job::logged, this,
            [this](const QString &line) { log(m_target.secrets()->scrubbed(line)); });
    connect(&*m_driver, &Job::progressed, this, [this] { setActivity(m_driver->activity()); });
    ES_AWAIT(Result<> outcome, m_driver->runToEnd(stop));
    if (outcome)
        ES_RETURN(untilStopped(stop, readLogs(m_driver->logPaths())));
    // The user cannot fix a line of the task that we keep in the cache.
    if (m_plan.task.isEmpty())
        outcome.error().place = m_logPath;
    co_return outcome;
}

Task<> InspectJob::readLogs(QStringList paths)
{
    setActivity("Reading the log");
    std::vector<InspectLog> logs;
    for (const QString &path : paths) {
        ES_TRY_VALUE(InspectLog log, inBackground([path] { return InspectLog::read(path); }));
        log.path = m_logPath.isEmpty() ? m_driver->locations().value(std::ssize(logs)) : m_logPath;
        logs.push_back(std::move(log));
    }
    m_logs = std::move(logs);
    for (const InspectLog &log : m_logs)
        ES_TRY(m_logPath.isEmpty() ? log.outcome() : Result<>());
    co_return {};
}

} // namespace es
