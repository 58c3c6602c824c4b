#include "pluginrunner.h"

#include "compilerreport.h"

#include "core/base/text.h"
#include "core/base/userfolders.h"

#include <QDateTime>
#include <QFileInfo>
#include <QRegularExpression>
#include <QStandardPaths>

namespace es {

QString PluginRunner::buildFolderFor(const QString &projectFolder)
{
    return cacheFolder("cpp", projectFolder);
}

void PluginRunner::restartCode(const QStringList &changedFiles)
{
    // The build tool goes by times, and would miss a file that was saved during a build, or moved in.
    const QDateTime built = QFileInfo(pluginPath()).lastModified();
    m_mustCleanFirst =
        m_mustCleanFirst || m_isBuilding || std::ranges::any_of(changedFiles, [&](const QString &file) {
            return QFileInfo::exists(file) && QFileInfo(file).lastModified() <= built;
        });
    stopServing();
    stopWaiting();
    if (!std::exchange(m_isBuildDue, true) && !m_isBuilding)
        QTimer::singleShot(0, this, &PluginRunner::build);
}

void PluginRunner::stopCode()
{
    m_isBuildDue = false;
    stopServing();
    stopWaiting();
    if (!std::exchange(m_isBuilding, false))
        return QTimer::singleShot(0, this, &Runner::stopped);
    m_tool->disconnect(this);
    connect(m_tool.get(), &ChildProcess::finished, this, &Runner::stopped);
    m_tool->terminate();
}

void PluginRunner::stopServing()
{
    m_spare.reset();
    if (!m_isBuilding)
        m_tool.reset();
    // At once, so that the port is free again.
    if (m_host)
        m_host->kill();
    m_host.reset();
}

void PluginRunner::build()
{
    const std::optional<Project> project = std::exchange(m_isBuildDue, false) ? readProject() : std::nullopt;
    if (!project)
        return;
    m_variables = project->processVariables(options().variables);
    emit progressed("Building the plugin");
    QStringList compile{"--build", m_buildFolder};
    if (std::exchange(m_mustCleanFirst, false))
        compile << "--clean-first";
    const auto compileAndServe = [this, compile] { runCMake(compile, [this] { serve(port()); }); };
    if (QFileInfo::exists(m_buildFolder + "/cmake_install.cmake"))
        return compileAndServe();

    // Line numbers for a crash, and checked containers so that a bad index is one.
    QStringList configure{"-S",
                          folder(),
                          "-B",
                          m_buildFolder,
                          "--log-level=WARNING",
                          "-DBUILD_TESTING=OFF",
                          "-DCMAKE_BUILD_TYPE=Debug",
                          "-DCMAKE_CXX_FLAGS_DEBUG=-g1 -Og -D_GLIBCXX_ASSERTIONS",
                          "-DCMAKE_MODULE_LINKER_FLAGS=-Wl,--no-undefined",
                          "-DCMAKE_LIBRARY_OUTPUT_DIRECTORY=" + QFileInfo(pluginPath()).path()};
    if (!QFileInfo::exists(m_buildFolder + "/CMakeCache.txt")
        && !QStandardPaths::findExecutable("ninja").isEmpty())
        configure << "-G" << "Ninja";
    runCMake(configure, compileAndServe);
}

void PluginRunner::runCMake(const QStringList &arguments, std::function<void()> next)
{
    constexpr qsizetype keptLines = 2000;
    Command command{
        .program = "cmake", .arguments = arguments, .credentials = InheritedCredentials::OfPackageSources};
    command.variables.insert("LC_ALL", "C.UTF-8");
    m_isBuilding = true;
    m_toolOutput.clear();
    m_tool.reset(new ChildProcess(command, this, ChildProcess::Lifetime::WholeGroup));
    connect(m_tool.get(), &ChildProcess::lineRead, this, [this](const QString &line) {
        if (m_toolOutput.size() < keptLines) {
            m_toolOutput.append(line);
            emit logged(line);
        }
    });
    connect(m_tool.get(), &ChildProcess::finished, this,
            [this, next = std::move(next)](const ProcessExit &exit) {
                m_isBuilding = false;
                if (m_isBuildDue)
                    return build();
                if (exit.succeeded())
                    return next();
                const std::vector<Problem> problems = buildProblems(m_toolOutput, folder());
                for (const Problem &problem : problems)
                    emit problemFound(problem);
                emit failed(problems.front().error);
            });
}

Owned<ChildProcess> PluginRunner::startHost(const ServerOptions &server)
{
    Command command = envhostCommand(pluginPath(), server);
    command.variables.insert(m_variables);
    command.workingFolder = folder();
    Owned<ChildProcess> host(new ChildProcess(confined(command), this, ChildProcess::Lifetime::WholeGroup));
    host->passErrorsThrough();
    return host;
}

void PluginRunner::serve(quint16 port)
{
    if (isBeingCopied())
        return;
    if (!QFileInfo::exists(pluginPath())) {
        return giveUp(
            {{ErrorCode::NotFound, compose("The build made no %1.", QFileInfo(pluginPath()).fileName()),
              R"(It needs add_library(environment MODULE ...), with the property PREFIX set to "".)",
              folder() + "/CMakeLists.txt"}});
    }
    ServerOptions server = options().server;
    server.port = port;
    m_report = {};
    m_lastWords.clear();
    m_host = startHost(server);
    connect(m_host.get(), &ChildProcess::errorsRead, this, [this](const QByteArray &bytes) {
        m_lastWords = (m_lastWords + bytes).right(limits::kibibyte);
        output().add(bytes);
    });
    connect(m_host.get(), &ChildProcess::lineRead, this, [this](const QString &line) {
        if (m_report.read(line))
            becomeReady(m_report.port);
    });
    connect(m_host.get(), &ChildProcess::finished, this, [this, port](const ProcessExit &exit) {
        if (port != 0 && options().takesAnyPort && m_report.error.contains("another program is using it"))
            serve(0);
        else
            explainEnding(exit);
    });
    expectReady();
}

void PluginRunner::explainEnding(const ProcessExit &exit)
{
    const Error ending = m_report.ending(exit);
    if (m_report.crashSignal.isEmpty())
        return giveUp({ending});
    flushOutput();
    m_toolOutput.clear();
    m_tool.reset(new ChildProcess(
        {"addr2line", QStringList{"-f", "-i", "-C", "-e", pluginPath()} + m_report.addressesIn(pluginPath())},
        this));
    connect(m_tool.get(), &ChildProcess::lineRead, this,
            [this](const QString &line) { m_toolOutput.append(line); });
    connect(m_tool.get(), &ChildProcess::finished, this, [this, ending] {
        static const QRegularExpression assertion("Assertion .* failed\\.");
        const QString cause =
            ending.message + ' ' + assertion.match(QString::fromUtf8(m_lastWords)).captured();
        logAndGiveUp(crashProblem(cause.trimmed(), m_toolOutput, folder()));
    });
}

// Only envhost gets the signal, since the open sessions may need the other processes of its group.
void PluginRunner::drain(std::function<void()> done)
{
    if (processId() == 0 || m_report.processId == 0)
        return done();
    disconnect(m_host.get(), &ChildProcess::finished, this, nullptr);
    connect(m_host.get(), &ChildProcess::finished, this, [done = std::move(done)] { done(); });
    platform::terminateProcess(m_report.processId);
}

Task<QUrl> PluginRunner::openSpare()
{
    m_spare = startHost({.port = 0});
    Pending<QUrl> opened;
    connect(m_spare.get(), &ChildProcess::lineRead, &opened, [&opened](const QString &line) {
        if (EnvhostReport report; report.read(line))
            opened.set(report.loopbackUrl());
    });
    connect(m_spare.get(), &ChildProcess::finished, &opened,
            [&opened] { opened.set(fail(ErrorCode::Failed, "The plugin cannot be served a second time.")); });
    co_return co_await opened;
}

} // namespace es
