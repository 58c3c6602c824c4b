#include "requirements.h"

#include "core/base/text.h"
#include "core/hub/hubclient.h"
#include "core/runner/docker.h"
#include "core/runner/installplan.h"
#include "core/runner/pythonrunner.h"
#include "envs/openapp/browser/browserprogram.h"

#include <QRegularExpression>
#include <QStandardPaths>
#include <QVersionNumber>

namespace es {
namespace {

Task<ProcessExit> runTool(Command command)
{
    ChildProcess process(command, nullptr);
    ES_RETURN(process.wait());
}

/// Gives the first version number that the command prints. `hint` goes with any error.
Task<QString> askVersion(Command command, QString hint)
{
    if (QStandardPaths::findExecutable(command.program).isEmpty())
        co_return fail(ErrorCode::NotFound, compose("%1 is not installed.", command.program), hint);
    ES_TRY_VALUE(const ProcessExit exit, runTool(command));
    const QString version = QRegularExpression(R"(\d+(\.\d+)+)").match(exit.output.join('\n')).captured();
    if (exit.succeeded() && !version.isEmpty())
        co_return version;
    const QString cause = exit.errors.isEmpty() ? QString("it names no version.") : exit.errors.last();
    co_return fail(ErrorCode::Failed, compose("%1 does not work: %2", command.program, shortened(cause, 200)),
                   hint);
}

Task<QString> probeDocker(DoctorOptions /*options*/)
{
    ES_TRY_VALUE(const ProcessExit exit, runTool(docker::versionCommand()));
    if (!exit.succeeded())
        co_return Failure(docker::explain(docker::Operation::Connect, exit));
    ES_RETURN(askVersion(docker::command({"--version"}), "Install Docker again."));
}

/// Isolated, so that no file in the current folder stands in for a module.
Command importing(const QString &python, const QString &module)
{
    return {python, {"-I", "-c", compose("import %1, sys; print(sys.version)", module)}};
}

Task<QString> probePython(DoctorOptions options)
{
    if (!options.python.isEmpty()) {
        ES_TRY_VALUE(const QString python, findInterpreter(options.python));
        ES_RETURN(askVersion(importing(python, "uvicorn"),
                             "Nothing is installed into an interpreter that you choose. Install the "
                             "project's packages there, or choose none."));
    }
    const bool hasUv = !InstallPlan::findUv().isEmpty();
    ES_TRY_VALUE(const QString version, askVersion(importing("python3", hasUv ? "os" : "venv, ensurepip"),
                                                   "On Debian, run: sudo apt install python3-venv"));
    if (hasUv || QVersionNumber::fromString(version) >= QVersionNumber(3, 10))
        co_return version;
    co_return fail(ErrorCode::Unsupported,
                   compose("Python %1 is too old for OpenEnv, which needs 3.10.", version),
                   "Install a newer Python, or uv, which can fetch one.");
}

Task<QString> probeUv(DoctorOptions /*options*/)
{
    const QString uv = InstallPlan::findUv();
    return askVersion(
        {uv.isEmpty() ? "uv" : uv, {"--version"}},
        "Without uv, venv and pip are used. On Debian, run: sudo apt install pipx && pipx install uv");
}

Task<QString> probeCompiler(DoctorOptions /*options*/)
{
    const QString hint = "On Debian, run: sudo apt install g++ cmake ninja-build";
    // As CMake reads it: a launcher or flags may come with the compiler.
    QStringList words = QProcess::splitCommand(qEnvironmentVariable("CXX"));
    const QString program = words.isEmpty() ? "c++" : words.takeFirst();
    ES_TRY_VALUE(const QString version, askVersion({program, words + QStringList{"--version"}}, hint));
    ES_TRY_VALUE(
        const ProcessExit trial,
        runTool({program, words + QStringList{"-std=c++20", "-E", "-x", "c++", QProcess::nullDevice()}}));
    if (!trial.succeeded())
        co_return fail(ErrorCode::Unsupported, compose("%1 %2 does not know C++20.", program, version),
                       "Install a newer compiler, and name it in the variable CXX.");
    if (QStandardPaths::findExecutable("ninja").isEmpty() && QStandardPaths::findExecutable("make").isEmpty())
        co_return fail(ErrorCode::NotFound, "Neither ninja nor make is installed.", hint);
    ES_TRY_VALUE(const QString cmakeVersion, askVersion({"cmake", {"--version"}}, hint));
    co_return compose("%1, CMake %2", version, cmakeVersion);
}

Task<QString> probeChromium(DoctorOptions /*options*/)
{
    ES_TRY_VALUE(const QString program, openapp::findBrowser(true));
    ES_RETURN(
        askVersion({program, {"--version"}},
                   "Install Chromium again, or name another browser in the variable ENVSTUDIO_CHROMIUM."));
}

Task<QString> probeHub(DoctorOptions options)
{
    if (!options.hasStoredToken)
        ES_TRY(options.hub.requireToken());
    if (!options.asksHub)
        co_return "has a token";
    HubClient hub(options.hub);
    ES_TRY_VALUE(const HubUser user, hub.whoAmI());
    co_return user.mayOnlyRead ? options.hub.readOnlyFailure() : Result<QString>(user.name);
}

} // namespace

const std::vector<Requirement> &allRequirements()
{
    static const std::vector<Requirement> requirements{
        {"docker", "Docker", "building, playing and deploying images", probeDocker},
        {"python", "Python", "Python projects and Inspect", probePython},
        {"uv", "uv", "quick installs and lock files of Python projects", probeUv},
        {"compiler", "C++ compiler", "C++ projects", probeCompiler},
        {"chromium", "Chromium", "browser environments", probeChromium},
        {"hub", "Hub sign-in", "shipping to a Space, and private Spaces", probeHub},
    };
    return requirements;
}

} // namespace es
