#include "driverjob.h"

#include "inspectpython.h"

#include "core/base/embeddedprogram.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/base/userfolders.h"

#include <QRegularExpression>

namespace es {

DriverJob::DriverJob(Json request, QString python, const QProcessEnvironment &variables, QObject *parent)
    : Job(parent), m_request(std::move(request)), m_python(std::move(python)), m_variables(variables)
{
}

Task<> DriverJob::run()
{
    ES_TRY_VALUE(m_scratch, makeScratchFolder("inspect"));
    if (m_python.isEmpty() && !inspectpython::plan().isDone())
        ES_TRY(install({}));
    ES_TRY_VALUE(ProcessExit exit, drive());
    QList<QStringList> installed;
    while (m_python.isEmpty() && inspectpython::areProviderPackages(m_needed)
           && !installed.contains(m_needed)) {
        installed.append(m_needed);
        ES_TRY(install(m_needed));
        ES_TRY_VALUE(exit, drive());
    }
    if (m_error)
        co_return Failure(*m_error);
    if (!m_logPaths.isEmpty())
        co_return {};
    co_return fail(ErrorCode::Failed,
                   compose("Inspect ended with code %1 and no log. %2", exit.code,
                           shortened(exit.errors.value(exit.errors.size() - 1), 400))
                       .trimmed(),
                   m_python.isEmpty() ? QString() : compose("It was run with %1.", m_python));
}

Task<> DriverJob::install(QStringList packages)
{
    InstallJob job(inspectpython::plan(packages), nullptr);
    connect(&job, &Job::logged, this, &DriverJob::readLine);
    connect(&job, &Job::progressed, this, [&] { setActivity(job.activity()); });
    ES_AWAIT(Result<> outcome, job.runToEnd(stopToken()));
    if (outcome || outcome.error().code == ErrorCode::Cancelled)
        co_return outcome;
    co_return fail(outcome.error().code, outcome.error().message.replace("The project's", "Inspect's"),
                   "Inspect needs Python 3.11 or later, and the network once. Or name an interpreter that "
                   "has it, in ENVSTUDIO_INSPECT_PYTHON.");
}

Task<ProcessExit> DriverJob::drive()
{
    const QString requestPath = m_scratch->filePath("request.json");
    ES_TRY(writeFile(requestPath, QByteArray::fromStdString(dumpJson(m_request))));
    ES_TRY_VALUE(const QString program, unpackProgram("inspect"));
    Command command{
        m_python.isEmpty() ? inspectpython::plan().python() : m_python, {program, requestPath}, m_variables};
    // Inspect calls the model, and may need the key of any provider.
    command.credentials = InheritedCredentials::All;
    command.variables.insert("PYTHONUNBUFFERED", "1");
    command.variables.insert("NO_COLOR", "1");
    m_error.reset();
    m_needed.clear();
    setActivity("Starting Inspect");
    ChildProcess process(command, nullptr, ChildProcess::Lifetime::WholeGroup);
    connect(&process, &ChildProcess::lineRead, this, &DriverJob::readLine);
    ES_RETURN(process.wait(stopToken()));
}

void DriverJob::readLine(const QString &line)
{
    // The installer's list of some eighty packages, and Inspect's notice that our hook is there.
    static const QRegularExpression noise(
        R"(\A( \+ \S+==|inspect_ai v\d|- hooks enabled: 1\z|  envstudio: Shows))");
    const QString mark = "@envstudio ";
    const Json event = line.startsWith(mark) ? parseJson(line.mid(mark.size())).value_or(nullptr) : Json();
    const auto text = [&](const char *key) { return textOf(member(event, key)); };
    const QString kind = text("event");
    if (kind == "activity") {
        setActivity(text("text"));
    } else if (kind == "task" || kind == "sample") {
        const Json &added = member(event, "samples");
        m_samples += added.is_number() ? added.get<int>() : 0;
        m_samplesDone += kind == "sample" ? 1 : 0;
        setActivity(
            compose("%1 of %2 done", m_samplesDone, counted(std::max(m_samples, m_samplesDone), "sample")));
    } else if (kind == "versions") {
        m_versions = member(event, "versions");
    } else if (kind == "needs") {
        m_needed = textsOf(member(event, "packages"));
    } else if (kind == "logs") {
        m_logPaths = textsOf(member(event, "paths"));
        m_locations = textsOf(member(event, "locations"));
    } else if (kind == "error") {
        m_error = Error{member(event, "usage") == true ? ErrorCode::Usage : ErrorCode::Failed,
                        text("message"), text("hint"), text("place")};
    } else if (!line.contains(noise)) {
        log(line);
    }
}

} // namespace es
