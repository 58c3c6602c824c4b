#include "driverjob.h"

#include "inspectpython.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/base/userfolders.h"
#include "core/runner/embeddedprogram.h"

#include <QRegularExpression>

namespace es {
namespace {

QStringList textsIn(const Json &list)
{
    QStringList texts;
    std::ranges::transform(list, std::back_inserter(texts), textOf);
    return texts;
}

} // namespace

DriverJob::DriverJob(Json request, QString python, const QProcessEnvironment &variables, QObject *parent)
    : Job(parent), m_request(std::move(request)), m_python(std::move(python)), m_variables(variables)
{
}

void DriverJob::run()
{
    const auto scratch = makeScratchFolder("inspect");
    if (!scratch)
        return end(Failure(scratch.error()));
    m_scratch = *scratch;
    if (m_python.isEmpty() && !inspectpython::plan().isDone())
        install({});
    else
        drive();
}

void DriverJob::interrupt()
{
    if (m_install)
        m_install->cancel();
    else if (m_process)
        m_process->terminate();
}

void DriverJob::install(const QStringList &packages)
{
    m_installed.append(packages);
    m_install.reset(new InstallJob(inspectpython::plan(packages), this));
    connect(m_install.get(), &Job::logged, this, &DriverJob::readLine);
    connect(m_install.get(), &Job::progressed, this, [this] { setActivity(m_install->activity()); });
    connect(m_install.get(), &Job::ended, this, [this] {
        const Result<> outcome = m_install->outcome();
        m_install.reset();
        if (state() == State::Cancelling)
            return end(fail(ErrorCode::Cancelled, {}));
        if (outcome)
            return drive();
        end(fail(
            outcome.error().code, QString(outcome.error().message).replace("The project's", "Inspect's"),
            "Inspect needs Python 3.11 or later, and the network once. Or name an interpreter that has it, "
            "in ENVSTUDIO_INSPECT_PYTHON."));
    });
    m_install->start();
}

void DriverJob::drive()
{
    const QString requestPath = m_scratch->filePath("request.json");
    const Result<QString> program =
        writeFile(requestPath, QByteArray::fromStdString(dumpJson(m_request))).and_then([] {
            return unpackProgram("inspect");
        });
    if (!program)
        return end(Failure(program.error()));

    Command command{
        m_python.isEmpty() ? inspectpython::plan().python() : m_python, {*program, requestPath}, m_variables};
    // Inspect calls the model, with the key of whichever provider that has.
    command.credentials = InheritedCredentials::All;
    command.variables.insert("PYTHONUNBUFFERED", "1");
    command.variables.insert("NO_COLOR", "1");
    m_error.reset();
    m_needed.clear();
    setActivity("Starting Inspect");
    m_process.reset(new ChildProcess(command, this, ChildProcess::Lifetime::WholeGroup));
    connect(m_process.get(), &ChildProcess::lineRead, this, &DriverJob::readLine);
    connect(m_process.get(), &ChildProcess::finished, this, &DriverJob::conclude);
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
        m_needed = textsIn(member(event, "packages"));
    } else if (kind == "logs") {
        m_logPaths = textsIn(member(event, "paths"));
        m_locations = textsIn(member(event, "locations"));
    } else if (kind == "error") {
        m_error = Error{member(event, "usage") == true ? ErrorCode::Usage : ErrorCode::Failed,
                        text("message"), text("hint"), text("place")};
    } else if (!line.contains(noise)) {
        log(line);
    }
}

void DriverJob::conclude(const ProcessExit &exit)
{
    m_process.reset();
    if (state() == State::Cancelling)
        return end(fail(ErrorCode::Cancelled, {}));
    if (m_python.isEmpty() && inspectpython::areProviderPackages(m_needed) && !m_installed.contains(m_needed))
        return install(m_needed);
    if (m_error)
        return end(Failure(*m_error));
    if (!m_logPaths.isEmpty())
        return end({});
    end(fail(ErrorCode::Failed,
             compose("Inspect ended with code %1 and no log. %2", exit.code,
                     shortened(exit.errors.value(exit.errors.size() - 1), 400))
                 .trimmed(),
             m_python.isEmpty() ? QString() : compose("It was run with %1.", m_python)));
}

void DriverJob::setActivity(const QString &activity)
{
    if (std::exchange(m_activity, activity) != activity)
        emit progressed();
}

} // namespace es
