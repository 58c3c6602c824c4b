#include "inspectjob.h"

#include "taskfile.h"

#include "core/base/background.h"
#include "core/base/durations.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/runner/nativerunner.h"
#include "core/runner/privatecopy.h"
#include "core/runner/runsetup.h"

namespace es {

InspectJob::InspectJob(InspectRequest request, QObject *parent) : Job(parent), m_request(std::move(request))
{
    Variables keys = ownCredentials();
    for (const QString &name : m_request.variables.keys())
        keys.insert(name, m_request.variables.value(name));
    for (const QString &value : distinctiveValuesOf(keys))
        conceal(value);
}

InspectJob::InspectJob(QString logPath, const QString &python, QObject *parent)
    : Job(parent), m_logPath(std::move(logPath))
{
    m_request.python = python;
}

Json InspectJob::result() const
{
    if (m_logPath.isEmpty())
        return m_request.config(m_driver->versions()).resultWith(scoresOf(m_logs));
    const InspectLog &log = m_logs.front();
    return EvalConfig{
        "InspectAIHarness", log.version, Json::object(), log.task, {{"model", log.model.toStdString()}}}
        .resultWith(scoresOf(m_logs));
}

void InspectJob::run()
{
    if (InspectLog::isArchive(m_logPath))
        return drive({{"convert", m_logPath.toStdString()}}, {});
    if (!m_logPath.isEmpty())
        return readLogs({m_logPath});
    if (const Json &model = member(m_request.parameters, "model"); model.is_null() || isEmptyText(model))
        return finish(fail(ErrorCode::Usage, "Inspect needs a model.",
                           "Name one as PROVIDER/NAME, such as openai/gpt-4o-mini or hf/OWNER/NAME."));
    log(m_request.sizeText());
    if (!m_request.target)
        return evaluate();
    if (const Result<> serving = serve(); !serving)
        finish(serving);
}

void InspectJob::interrupt()
{
    finish(fail(ErrorCode::Cancelled, {}));
}

Result<> InspectJob::serve()
{
    setActivity("Starting " + m_request.target->shortName());
    Result<Owned<Runner>> runner =
        setUpRun(*m_request.target, RunPurpose::Sampling, m_request.options, m_request.secrets)
            .and_then([this](const RunSetup &setup) {
                for (const QString &note : setup.notes)
                    log(note);
                return Runner::create(*m_request.target, m_request.builtIns, m_request.connection,
                                      m_request.options, this);
            });
    if (!runner)
        return Failure(runner.error());
    if (auto *native = qobject_cast<NativeRunner *>(runner->get())) {
        if (Result<> served = native->serve(m_request.options.server); !served)
            return served;
    }
    m_runner = std::move(*runner);
    connect(m_runner.get(), &Runner::logged, this,
            [this](const QString &line) { log(m_request.secrets.scrubbed(line)); });
    connect(m_runner.get(), &Runner::ready, this, [this] {
        if (!m_ending && !m_driver)
            evaluate();
    });
    connect(m_runner.get(), &Runner::failed, this, [this](const Error &error) {
        if (!m_ending)
            finish(Failure(error));
    });
    m_runner->start();
    return {};
}

void InspectJob::evaluate()
{
    const Result<QString> task = m_request.task.isEmpty()
                                     ? TaskFile::make(*m_request.target, m_request.parameters)
                                           .writeToCache()
                                           .map([](const QString &path) { return path + "@play"; })
                                     : m_request.task;
    if (!task)
        return finish(Failure(task.error()));
    Json parameters = m_request.parameters;
    parameters["task"] = task->toStdString();
    if (member(parameters, "log_dir").is_null())
        parameters["log_dir"] = m_request.logFolder.toStdString();
    if (m_runner)
        parameters["env_url"] = m_runner->url().toString().toStdString();
    drive({{"parameters", parameters}}, variablesForTask());
}

QProcessEnvironment InspectJob::variablesForTask() const
{
    QProcessEnvironment variables = m_request.variables;
    const Secrets &secrets = m_request.secrets;
    for (const QString &name : Secrets::namesIn(dumpJson(m_request.parameters))) {
        if (secrets.has(name))
            variables.insert(Secrets::variableFor(name),
                             plainText(secrets.reveal(Secrets::placeholder(name))));
    }
    if (!m_runner)
        return variables;
    Json headers = Json::object();
    QStringList concealed;
    for (const auto &[name, value] : m_runner->connection().headers) {
        headers[name.toStdString()] = value.toStdString();
        if (const QString text = QString::fromUtf8(value);
            name.toLower() == "authorization" || secrets.scrubbed(text) != text)
            concealed.append(text.section(' ', -1));
    }
    concealed += secrets.recognisableValues();
    variables.insert("ENVSTUDIO_URL", m_runner->url().toString());
    variables.insert("ENVSTUDIO_HEADERS", jsonText(headers));
    variables.insert("ENVSTUDIO_CONCEALED", jsonText(jsonList(concealed)));
    variables.insert("ENVSTUDIO_REPLY_SECONDS", toQString(toSeconds(m_request.connection.replyTime)));
    return variables;
}

void InspectJob::drive(Json request, const QProcessEnvironment &variables)
{
    m_driver.reset(new DriverJob(std::move(request), m_request.python, variables, this));
    connect(m_driver.get(), &Job::logged, this,
            [this](const QString &line) { log(m_request.secrets.scrubbed(line)); });
    connect(m_driver.get(), &Job::progressed, this, [this] { setActivity(m_driver->activity()); });
    connect(m_driver.get(), &Job::ended, this, [this] {
        Result<> outcome = m_driver->outcome();
        // A line of the task that we keep in the cache is nothing that the user can mend.
        if (!outcome && m_request.task.isEmpty())
            outcome.error().place = m_logPath;
        if (outcome && !m_ending)
            readLogs(m_driver->logPaths());
        else
            finish(outcome);
    });
    m_driver->start();
}

void InspectJob::readLogs(const QStringList &paths)
{
    using Logs = Result<std::vector<InspectLog>>;
    setActivity("Reading the log");
    const auto read = [paths]() -> Logs {
        std::vector<InspectLog> logs;
        for (const QString &path : paths) {
            Result<InspectLog> log = InspectLog::read(path);
            if (!log)
                return Failure(log.error());
            logs.push_back(std::move(*log));
        }
        return logs;
    };
    compute(this, true, read, [this](Logs logs) {
        if (m_ending)
            return;
        if (!logs)
            return finish(Failure(logs.error()));
        m_logs = std::move(*logs);
        Result<> outcome;
        for (std::size_t index = 0; index < m_logs.size(); ++index) {
            InspectLog &log = m_logs[index];
            log.path = m_logPath.isEmpty() ? m_driver->locations().value(qsizetype(index)) : m_logPath;
            if (outcome && m_logPath.isEmpty())
                outcome = log.outcome();
        }
        finish(outcome);
    });
}

void InspectJob::finish(const Result<> &outcome)
{
    if (!m_ending)
        m_ending =
            outcome.map_error([this](const Error &error) { return m_request.secrets.scrubbed(error); });
    if (m_driver && m_driver->isActive())
        return m_driver->cancel();
    if (!m_runner)
        return end(*m_ending);
    if (std::exchange(m_isStopping, true))
        return;
    connect(m_runner.get(), &Runner::stopped, this, [this] {
        PrivateCopy::release(m_request.options.copy, this, [this](const FileChanges &changes) {
            if (!changes.isEmpty())
                log(changes.summary());
            end(*m_ending);
        });
    });
    m_runner->stop();
}

void InspectJob::setActivity(const QString &activity)
{
    if (std::exchange(m_activity, activity) != activity)
        emit progressed();
}

} // namespace es
