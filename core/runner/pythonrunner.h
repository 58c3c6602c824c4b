#pragma once

#include "installjob.h"
#include "launchplan.h"
#include "projectrunner.h"

#include "core/apphost/launcher.h"

namespace es {

/// Takes a program, a name on PATH, or the folder of a virtual environment. Links are not followed,
/// which would lead out of that environment.
Result<QString> findInterpreter(const QString &chosen);

/// Installs what a Python project needs, and runs it through the launcher.
class PythonRunner : public ProjectRunner
{
public:
    using ProjectRunner::ProjectRunner;

    Owned<EnvClient> createClient(QObject *parent) const override;
    QUrl url() const override;
    QUrl shippedUrl() const override { return m_uvicornUrl; }
    Server *server() const override { return m_launcher ? m_launcher->server() : nullptr; }
    Task<QUrl> openSpare() override;
    void closeSpare() override;
    void reportWhereabouts() override;
    qint64 processId() const override { return m_launcher ? m_launcher->processId() : 0; }
    QString toolchain() const override { return m_toolchain; }

private:
    void restartCode(const QStringList &changedFiles) override;
    void stopCode() override;
    void install(const InstallPlan &plan);
    void launch(const Project &project, const QString &python);
    void startLauncher(const Project &project, const Command &command, Launcher::Settings settings);
    void orderStart(int id, bool isSpare);
    void hear(const Json &event);
    void noteReady(const Json &event);
    void noteFailure(const Json &reported);
    Problem problemOf(const Json &reported) const;
    void abandonStart(const Error &reason) override;
    /// Ends the launcher. Once the port is free, calls proceed() or emits stopped().
    void closeLauncher();
    /// Ends the install or the launcher that is in the way of a start, and then starts again.
    void closeAndProceed();
    void proceed();

    Owned<InstallJob> m_install;
    Owned<Launcher> m_launcher;
    /// A launcher or an install is being ended, and proceed() follows.
    bool m_isClosing = false;
    bool m_isStopping = false;
    bool m_isDue = false;
    bool m_wantsSupplement = false;
    QString m_python;
    Command m_command;
    LaunchPlan m_plan;
    /// Unset if the user's own interpreter is used.
    std::optional<InstallPlan> m_packages;
    QString m_toolchain;
    QUrl m_uvicornUrl;
    /// Why the app is not hosted. Empty if it is.
    QString m_obstacle;
    int m_lastId = 0;
    int m_mainId = 0;
    int m_spareId = 0;
    Callback<QUrl> m_spareOpened;
};

} // namespace es
