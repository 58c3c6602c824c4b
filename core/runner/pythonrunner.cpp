#include "pythonrunner.h"

#include "privatecopy.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/client/remoteclient.h"

#include <QDir>
#include <QStandardPaths>

namespace es {

Result<QString> findInterpreter(const QString &chosen)
{
    const QString path = absolutePath(chosen);
    for (const QString &candidate :
         {chosen.contains('/') ? path : QStandardPaths::findExecutable(chosen), path + "/bin/python"}) {
        if (const QFileInfo file(candidate); file.isFile() && file.isExecutable())
            return candidate;
    }
    return fail(ErrorCode::NotFound, compose("There is no Python at %1.", chosen),
                "Choose another interpreter, or none to have an environment made for the project.");
}

void PythonRunner::restartCode(const QStringList & /*changedFiles*/)
{
    closeSpare();
    stopWaiting();
    m_mainId = 0;
    if (!std::exchange(m_isDue, true))
        QTimer::singleShot(0, this, &PythonRunner::proceed);
}

void PythonRunner::stopCode()
{
    if (std::exchange(m_isStopping, true))
        return;
    stopWaiting();
    m_mainId = m_spareId = 0;
    m_isClosing = m_isClosing || m_install;
    if (m_install)
        m_install->cancel();
    else if (m_launcher)
        closeLauncher();
    else
        QTimer::singleShot(0, this, &Runner::stopped);
}

void PythonRunner::proceed()
{
    if (m_isClosing || m_isStopping)
        return;
    m_isDue = false;
    if (isBeingCopied())
        return;
    const std::optional<Project> project = readProject();
    if (!project)
        return;
    const Result<Pyproject> pyproject = Pyproject::read(folder());
    const Result<LaunchPlan> plan =
        pyproject.and_then(std::bind_front(LaunchPlan::make, *project)).map([this](const LaunchPlan &made) {
            return made.movedTo(folderToRunIn());
        });
    if (const Result<> linked = plan.and_then(&LaunchPlan::writeLinkFolder); !linked)
        return refuse(linked.error());
    m_plan = *plan;
    m_packages.reset();
    if (!options().python.isEmpty()) {
        const Result<QString> python = findInterpreter(options().python);
        return python ? launch(*project, *python) : refuse(python.error());
    }
    const Result<InstallPlan> packages = InstallPlan::make(folder(), *pyproject, InstallPlan::findUv());
    if (!packages)
        return refuse(packages.error());
    m_packages = *packages;
    m_wantsSupplement = m_wantsSupplement && packages->isDone();
    if (const std::optional<InstallPlan> more = m_wantsSupplement ? packages->supplement() : std::nullopt)
        install(*more);
    else if (packages->isDone() && !m_install)
        launch(*project, packages->python());
    else
        install(*packages);
}

void PythonRunner::install(const InstallPlan &plan)
{
    // A save of any other file leaves a long install running.
    if (m_install && m_install->plan().fingerprint == plan.fingerprint)
        return emit progressed(m_install->activity());
    if (m_install || m_launcher)
        return closeAndProceed();
    m_install.reset(new InstallJob(plan.withVariables(options().variables), this));
    connect(m_install.get(), &Job::logged, this, &Runner::logged);
    connect(m_install.get(), &Job::progressed, this, [this] {
        if (!m_isClosing)
            emit progressed(m_install->activity());
    });
    connect(m_install.get(), &Job::ended, this, [this] {
        const Result<> outcome = m_install->outcome();
        const QString log = m_install->logLines().join('\n');
        m_install.reset();
        m_wantsSupplement = false;
        if (m_isStopping)
            QTimer::singleShot(0, this, &Runner::stopped);
        else if (std::exchange(m_isClosing, false) || outcome)
            proceed();
        else
            giveUp({outcome.error(), log});
    });
    m_install->start();
}

void PythonRunner::launch(const Project &project, const QString &python)
{
    const Result<QString> program = Launcher::unpack();
    if (!program)
        return giveUp({program.error()});
    Command command{python, {"-u", *program}, project.processVariables(options().variables), folder()};
    if (m_packages) {
        // Libraries in an environment of ours are compiled once, and its programs are at hand.
        command.variables.insert("PYTHONDONTWRITEBYTECODE", {});
        command.variables.insert("PATH", QFileInfo(python).path() + ':'
                                             + command.variables.value("PATH", qEnvironmentVariable("PATH")));
    }
    // Playing on one's own machine should not report to anyone.
    if (!command.variables.contains("GRADIO_ANALYTICS_ENABLED")
        && !qEnvironmentVariableIsSet("GRADIO_ANALYTICS_ENABLED"))
        command.variables.insert("GRADIO_ANALYTICS_ENABLED", "False");

    m_python = python;
    command = confined(command);
    const Launcher::Settings settings{
        options().workers.value_or(std::min(workerCount(project.workers).value_or(1), options().mostWorkers)),
        options().expectsRestarts, options().audience == RunOptions::Audience::Unattended};
    if (m_install
        || (m_launcher
            && (command.line() != m_command.line() || command.variables != m_command.variables
                || settings != m_launcher->settings())))
        return closeAndProceed();
    if (!m_launcher)
        startLauncher(project, command, settings);
    emit progressed("Starting the server");
    expectReady();
    orderStart(m_mainId = ++m_lastId, false);
}

void PythonRunner::startLauncher(const Project &project, const Command &command, Launcher::Settings settings)
{
    Launcher::Serving serving{{{project.name.toStdString(), project.version.toStdString()},
                               options().audience == RunOptions::Audience::Watched},
                              options().server,
                              options().takesAnyPort};
    serving.options.port = port();
    m_command = command;
    m_launcher.reset(new Launcher(command, settings, serving, this));
    connect(m_launcher.get(), &Launcher::refused, this, [this](const Error &error) {
        closeLauncher();
        giveUp({error});
    });
    connect(m_launcher.get(), &ChildProcess::errorsRead, &output(), &OutputFeed::add);
    connect(m_launcher.get(), &Launcher::reported, this, &PythonRunner::hear);
    connect(m_launcher.get(), &ChildProcess::finished, this, [this](const ProcessExit &exit) {
        m_launcher.reset();
        flushOutput();
        if (m_isStopping)
            return emit stopped();
        if (std::exchange(m_isClosing, false))
            return m_isDue ? proceed() : void();
        giveUp({{ErrorCode::Failed, compose("%1 has stopped. %2", m_python, exit.errors.join(' ')).trimmed(),
                 "Its output may say why. It must be Python 3.9 or later."}});
    });
}

void PythonRunner::closeLauncher()
{
    m_isClosing = true;
    m_launcher->close();
}

void PythonRunner::closeAndProceed()
{
    m_isDue = m_isClosing = true;
    if (m_install)
        m_install->cancel();
    else
        closeLauncher();
}

void PythonRunner::abandonStart(const Error &reason)
{
    m_mainId = 0;
    if (!m_launcher || m_isClosing)
        return;
    m_launcher->order({{"do", "start"},
                       {"id", ++m_lastId},
                       {"root", "/"},
                       {"paths", Json::array()},
                       {"targets", Json::array()},
                       {"reason", reason.message.toStdString()}});
}

void PythonRunner::orderStart(int id, bool isSpare)
{
    const std::optional<RunOptions::Debugger> &debugger = options().debugger;
    m_launcher->order({{"do", "start"},
                       {"id", id},
                       {"root", m_plan.root.toStdString()},
                       {"paths", jsonList(m_plan.paths)},
                       {"targets", jsonList(m_plan.targets)},
                       {"protection", options().copy ? options().copy->protection() : Json()},
                       {"debugger", debugger ? Json{{"environment", debugger->environment.toStdString()},
                                                    {"port", debugger->port},
                                                    {"listens", debugger->listens}}
                                             : Json()},
                       {"reports_breakpoints", options().audience == RunOptions::Audience::Watched},
                       {"spare", isSpare}});
}

Task<QUrl> PythonRunner::openSpare()
{
    closeSpare();
    if (!m_launcher || m_isClosing)
        co_return fail(ErrorCode::Unavailable, "The environment is not running.");
    Pending<QUrl> opened;
    m_spareOpened = opened.callback();
    orderStart(m_spareId = ++m_lastId, true);
    co_return co_await opened;
}

void PythonRunner::closeSpare()
{
    m_spareOpened = {};
    if (const int id = std::exchange(m_spareId, 0); id > 0 && m_launcher && !m_isClosing)
        m_launcher->order({{"do", "stop"}, {"id", id}});
}

Owned<EnvClient> PythonRunner::createClient(QObject *parent) const
{
    Connection own = connection();
    own.headers.emplace_back(AppHost::ownClientHeader, "1");
    return Owned<EnvClient>(new RemoteClient(url(), own, parent));
}

QUrl PythonRunner::url() const
{
    const bool gainsNothing = !m_obstacle.isEmpty() && options().audience == RunOptions::Audience::Own;
    return gainsNothing ? m_uvicornUrl : ProjectRunner::url();
}

void PythonRunner::reportWhereabouts()
{
    if (m_launcher && !m_isClosing)
        m_launcher->order({{"do", "locate"}, {"id", m_mainId}});
}

void PythonRunner::hear(const Json &event)
{
    const std::string kind = stringOf(member(event, "event"));
    const int id = event.value("id", -1);
    if (kind == "listening") {
        m_toolchain = "Python " + textOf(member(event, "python"));
    } else if (kind == "file") {
        emit fileUsed(withRealPaths(textOf(member(event, "path"))), member(event, "written") == true);
    } else if (kind == "breakpoint") {
        if (id == m_mainId)
            emit breakpointPassed();
    } else if (kind == "problem" && (id == m_mainId || id == m_spareId)) {
        emit problemFound(problemOf(member(event, "problem")));
    } else if (id == m_mainId) {
        if (kind == "ready")
            noteReady(event);
        else
            noteFailure(member(event, "problem"));
    } else if (id == m_spareId && m_spareOpened) {
        if (kind == "ready")
            m_spareOpened(QUrl(compose("http://127.0.0.1:%1", event.value("port", 0))));
        else
            m_spareOpened(Failure(problemOf(member(event, "problem")).error));
    }
}

void PythonRunner::noteReady(const Json &event)
{
    m_uvicornUrl = QUrl(compose("http://127.0.0.1:%1", event.value("port", 0)));
    const QString before = std::exchange(m_obstacle, Launcher::obstacleIn(event));
    if (m_obstacle != before && !m_obstacle.isEmpty() && options().audience != RunOptions::Audience::Own)
        emit logged(m_obstacle);
    becomeReady(static_cast<quint16>(server()->url().port()));
}

void PythonRunner::noteFailure(const Json &reported)
{
    const QString missing = textOf(member(reported, "missing"));
    if (missing.isEmpty() || !m_packages || !m_packages->supplement())
        return logAndGiveUp(problemOf(reported));
    emit logged(compose("%1 is missing, so the project's other list of packages is installed too.", missing));
    m_wantsSupplement = true;
    restart({});
}

Problem PythonRunner::problemOf(const Json &reported) const
{
    Problem problem = readReportedProblem(reported, options().copy.get());
    if (const QString missing = textOf(member(reported, "missing")); !missing.isEmpty()) {
        problem.error.hint =
            m_packages
                ? compose("Add the package that has %1 to %2. It is installed with the next start.", missing,
                          m_packages->source.isEmpty() ? "a requirements.txt"
                                                       : QDir(folder()).relativeFilePath(m_packages->source))
                : compose("You chose %1, so the studio installs nothing. Install the package that has %2 "
                          "there, and list it in the project.",
                          m_python, missing);
    } else if (member(reported, "wrong_guess") == true || member(reported, "other_app") == true) {
        problem.error.code = ErrorCode::NotFound;
        problem.error.hint = Project::open(folder()).value_or(Project()).imageHint();
    }
    return problem;
}

} // namespace es
