#pragma once

#include "workspace.h"

#include "core/ship/shipjob.h"

namespace es {

/// Shipping the workspace's project: the choices remembered for it, their plan, and the latest job.
class ShipSession : public QObject
{
    Q_OBJECT

public:
    struct Choices
    {
        bool pushes = true;
        QString registry;
        QString tag;
        QString baseImage;
    };

    explicit ShipSession(Workspace &workspace, QObject *parent = nullptr);

    /// These three need an open project.
    Choices choices() const;
    void setChoices(const Choices &choices);
    /// Reads the project as it is now. It lists the files even while the registry is still to be named.
    Result<ShipPlan> plan() const;

    bool needsRegistry() const;
    /// Starts a job that replays the episode now in Play. Whatever prevents that becomes problem().
    void start();
    void cancel();

    /// Null before the first start(), and again once it has ended and another project is opened.
    const ShipJob *job() const { return m_job.get(); }
    bool isBusy() const { return m_job && m_job->isActive(); }
    /// The level has changed since job() was planned.
    bool isOutdated() const { return m_job && m_outdated; }
    /// The project that was open last, which may have given way to its image or a built-in.
    const QString &lastProject() const { return m_lastProject; }
    /// Why the last start() failed, at once or later.
    std::optional<Error> problem() const;

    /// Asks whether the container engine answers, and sets engine().
    void checkEngine();
    const std::optional<Result<>> &engine() const { return m_engine; }

signals:
    /// job() is another one, or none.
    void jobReplaced();
    void logged(const QString &line);
    void changed();

private:
    void followProject();
    ShipRequest request() const;
    QString settingsKey(const char *name) const;

    Workspace &m_workspace;
    Owned<ShipJob> m_job;
    QByteArray m_shipped;
    bool m_outdated = false;
    QString m_lastProject;
    std::optional<Error> m_startProblem;
    Owned<ChildProcess> m_engineCheck;
    std::optional<Result<>> m_engine;
};

} // namespace es
