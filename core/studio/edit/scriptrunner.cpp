#include "scriptrunner.h"

#include "projectpython.h"

#include "core/base/installation.h"
#include "core/base/waiting.h"
#include "core/devtools/pythontool.h"

#include <QFileInfo>

namespace es {
namespace {

constexpr int lacksPytest = 77;
// Our pytest comes last on the path, so every package that the project has stays its own.
constexpr const char *pytestScript = R"(
import glob, importlib.util, sys
for folder in sys.argv[2:]:
    sys.path += glob.glob(glob.escape(folder) + "/lib/python*/site-packages")
if not importlib.util.find_spec("pytest"):
    sys.exit(int(sys.argv[1]))
import pytest
sys.exit(pytest.main(["-p", "no:cacheprovider"]))
)";

QString scriptOutcomeText(const QString &title, const Result<ProcessExit> &exit)
{
    if (!exit && exit.error().code == ErrorCode::Cancelled)
        return title + " was stopped.";
    if (!exit)
        return (exit.error().message + ' ' + exit.error().hint).trimmed();
    if (exit->code < 0)
        return title + " has crashed, or could not start.";
    return compose("%1 has ended with code %2.", title, exit->code);
}

} // namespace

ScriptRunner::ScriptRunner(OpenTarget &openTarget) : m_openTarget(openTarget)
{
    connect(&openTarget, &OpenTarget::closing, this, &ScriptRunner::stop);
    connect(&openTarget, &OpenTarget::statusChanged, this, [this](OpenTarget::Status status) {
        if (status == OpenTarget::Status::Untrusted)
            stop();
    });
}

void ScriptRunner::runScript(const QString &path)
{
    start(QFileInfo(path).fileName(), runPython({path}));
}

void ScriptRunner::runTests()
{
    start("pytest", runPytest());
}

void ScriptRunner::start(const QString &title, Task<ProcessExit> work)
{
    m_stop = {};
    m_openTarget.log().append(compose("— Running %1 —", title));
    m_running.start(std::move(work), [this, title](const Result<ProcessExit> &exit) {
        const QString outcome = scriptOutcomeText(title, exit);
        m_openTarget.log().append(compose("— %1 —", outcome));
        emit finished(outcome);
    });
    emit started();
}

Task<ProcessExit> ScriptRunner::runPython(QStringList arguments)
{
    ES_TRY_VALUE(const ProjectPython python, ProjectPython::of(m_openTarget));
    TargetSpec spec = m_openTarget.spec();
    const std::shared_ptr<Secrets> secrets = m_openTarget.secrets();
    ES_TRY(setUpRun(spec.target, RunPurpose::PlayingByHand, spec.options, *secrets));
    Command command{python.interpreter, QStringList{"-u", "-B"} + arguments,
                    m_openTarget.project()->processVariables(spec.options.variables), python.plan.root};
    const auto prepend = [&command](const char *name, QStringList folders) {
        folders << command.variables.value(name, qEnvironmentVariable(name));
        folders.removeAll(QString());
        command.variables.insert(name, folders.join(':'));
    };
    prepend("PYTHONPATH", python.plan.paths);
    prepend("PATH", {QFileInfo(python.interpreter).path(), ownProgramsFolder()});
    command.variables.insert("PYTHONDONTWRITEBYTECODE", "1");
    ChildProcess process(command, nullptr, ChildProcess::Lifetime::WholeGroup);
    connect(&process, &ChildProcess::lineRead, this,
            [this, secrets](const QString &line) { m_openTarget.log().append(secrets->scrubbed(line)); });
    ES_RETURN(process.wait(m_stop.get_token()));
}

Task<ProcessExit> ScriptRunner::runPytest()
{
    QStringList arguments{"-c", pytestScript, toQString(lacksPytest)};
    ES_TRY_VALUE(const ProcessExit exit, runPython(arguments));
    if (exit.code != lacksPytest)
        co_return exit;
    const auto installing = [this](const QString &activity) { m_openTarget.log().append(activity + "…"); };
    ES_TRY_VALUE(const QString environment,
                 untilStopped(m_stop.get_token(), environmentWith(pytestTool, installing)));
    arguments << environment;
    ES_RETURN(runPython(arguments));
}

} // namespace es
