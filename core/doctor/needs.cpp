#include "needs.h"

#include "core/base/steps.h"
#include "core/base/text.h"
#include "core/runner/docker.h"
#include "core/runner/installplan.h"
#include "core/runner/pythonrunner.h"
#include "envs/openapp/browser/browserprogram.h"

#include <QStandardPaths>
#include <QVersionNumber>

namespace es {
namespace {

void examineDocker(Examiner &examiner, const Callback<QString> &done)
{
    examiner.run(docker::versionCommand(), [&examiner, done](const ProcessExit &exit) {
        if (!exit.succeeded())
            return done(Failure(docker::explain(docker::Operation::Connect, exit)));
        examiner.askVersion(docker::command({"--version"}), "Install it again.", done);
    });
}

/// Isolated, so that no file in the current folder stands in for a module.
Command importing(const QString &python, const QString &module)
{
    return {python, {"-I", "-c", compose("import %1, sys; print(sys.version)", module)}};
}

void examinePython(Examiner &examiner, const Callback<QString> &done)
{
    if (const QString &chosen = examiner.options().python; !chosen.isEmpty()) {
        const Result<QString> python = findInterpreter(chosen);
        if (!python)
            return done(Failure(python.error()));
        return examiner.askVersion(importing(*python, "uvicorn"),
                                   "Nothing is installed into an interpreter that you choose. Install the "
                                   "project's packages there, or choose none.",
                                   done);
    }
    const bool hasUv = !InstallPlan::findUv().isEmpty();
    examiner.askVersion(importing("python3", hasUv ? "os" : "venv, ensurepip"),
                        "On Debian, run: sudo apt install python3-venv",
                        onSuccess(done, [hasUv, done](const QString &version) {
                            if (hasUv || QVersionNumber::fromString(version) >= QVersionNumber(3, 10))
                                return done(version);
                            done(fail(ErrorCode::Unsupported,
                                      compose("Python %1 is too old for OpenEnv, which needs 3.10.", version),
                                      "Install a newer one, or uv, which can fetch one."));
                        }));
}

void examineUv(Examiner &examiner, const Callback<QString> &done)
{
    const QString uv = InstallPlan::findUv();
    examiner.askVersion({uv.isEmpty() ? "uv" : uv, {"--version"}},
                        "Without it, venv and pip are used. On Debian, run: sudo apt install pipx && pipx "
                        "install uv",
                        done);
}

void examineCompiler(Examiner &examiner, const Callback<QString> &done)
{
    const QString hint = "On Debian, run: sudo apt install g++ cmake ninja-build";
    // As CMake reads it: a launcher or flags may come with the compiler.
    QStringList words = QProcess::splitCommand(qEnvironmentVariable("CXX"));
    const QString program = words.isEmpty() ? "c++" : words.takeFirst();
    const auto versions = std::make_shared<std::array<QString, 2>>();
    const auto askCompiler = [=, &examiner](const Callback<> &next) {
        examiner.askVersion({program, words + QStringList{"--version"}}, hint,
                            storeIn(versions->front(), next));
    };
    const auto tryStandard = [=, &examiner](const Callback<> &next) {
        const Command trial{program,
                            words + QStringList{"-std=c++20", "-E", "-x", "c++", QProcess::nullDevice()}};
        examiner.run(trial, [=](const ProcessExit &exit) {
            if (exit.succeeded())
                return next({});
            next(fail(ErrorCode::Unsupported,
                      compose("%1 %2 does not know C++20.", program, versions->front()),
                      "Install a newer compiler, and name it in the variable CXX."));
        });
    };
    const auto askTools = [=, &examiner](const Callback<> &next) {
        if (QStandardPaths::findExecutable("ninja").isEmpty()
            && QStandardPaths::findExecutable("make").isEmpty())
            return next(fail(ErrorCode::NotFound, "Neither ninja nor make is installed.", hint));
        examiner.askVersion({"cmake", {"--version"}}, hint, storeIn(versions->back(), next));
    };
    runSteps({askCompiler, tryStandard, askTools},
             onSuccess(done, [=] { done(compose("%1, CMake %2", versions->front(), versions->back())); }));
}

void examineChromium(Examiner &examiner, const Callback<QString> &done)
{
    const Result<QString> program = openapp::findBrowser(true);
    if (!program)
        return done(Failure(program.error()));
    examiner.askVersion({*program, {"--version"}},
                        "Install it again, or name another in the variable ENVSTUDIO_CHROMIUM.", done);
}

void examineHub(Examiner &examiner, const Callback<QString> &done)
{
    const HubAccess &hub = examiner.options().hub;
    if (const Result<> signedIn = hub.requireToken(); !signedIn && !examiner.options().hasStoredToken)
        return done(Failure(signedIn.error()));
    if (!examiner.options().asksHub)
        return done(QString("has a token"));
    examiner.askHub(onSuccess(done, [hub, done](const HubUser &user) {
        done(user.mayOnlyRead ? hub.readOnlyFailure() : Result<QString>(user.name));
    }));
}

} // namespace

const std::vector<Need> &allNeeds()
{
    static const std::vector<Need> needs{
        {"docker", "Docker", "building, playing and deploying images", examineDocker},
        {"python", "Python", "Python projects and Inspect", examinePython},
        {"uv", "uv", "quick installs and lock files of Python projects", examineUv},
        {"compiler", "C++ compiler", "C++ projects", examineCompiler},
        {"chromium", "Chromium", "browser environments", examineChromium},
        {"hub", "Hub sign-in", "shipping to a Space, and private Spaces", examineHub},
    };
    return needs;
}

} // namespace es
