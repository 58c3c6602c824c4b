#pragma once

#include "envhost.h"
#include "projectrunner.h"

#include "core/base/platform.h"

namespace es {

/// Builds a C++ project's plugin in our cache, and serves it with envhost.
class PluginRunner : public ProjectRunner
{
public:
    using ProjectRunner::ProjectRunner;

    static QString buildFolderFor(const QString &projectFolder);

    Task<QUrl> openSpare() override;
    void closeSpare() override { m_spare.reset(); }
    void drain(std::function<void()> done) override;
    qint64 processId() const override { return m_host ? m_host->processId() : 0; }
    QString toolchain() const override { return "C++20"; }

private:
    void restartCode(const QStringList &changedFiles) override;
    void stopCode() override;
    QString pluginPath() const { return m_buildFolder + "/plugin/environment." + platform::pluginSuffix(); }
    void build();
    void runCMake(const QStringList &arguments, std::function<void()> next);
    void serve(quint16 port);
    Owned<ChildProcess> startHost(const ServerOptions &server);
    void explainEnding(const ProcessExit &exit);
    void abandonStart(const Error & /*reason*/) override { stopServing(); }
    void stopServing();

    const QString m_buildFolder = buildFolderFor(folder());
    Owned<ChildProcess> m_tool;
    Owned<ChildProcess> m_host;
    Owned<ChildProcess> m_spare;
    QProcessEnvironment m_variables;
    QStringList m_toolOutput;
    EnvhostReport m_report;
    /// The end of the host's output, which is where a failed assertion appears.
    QByteArray m_lastWords;
    bool m_isBuilding = false;
    bool m_isBuildDue = false;
    bool m_mustCleanFirst = false;
};

} // namespace es
