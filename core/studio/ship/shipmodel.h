#pragma once

#include "core/base/delay.h"
#include "core/studio/target/testepisodes.h"
#include "shipchoices.h"

#include "core/base/background.h"
#include "core/operations/ship.h"

namespace es {

/// Shipping the open project: the choices remembered for it, their plan, and the latest job.
class ShipModel : public QObject
{
    Q_OBJECT

public:
    explicit ShipModel(TestEpisodes &tests);

    OpenTarget &openTarget() const { return m_openTarget; }

    /// The choices, the secrets and command() need an open project.
    ShipChoices choices() const;
    void setChoices(const ShipChoices &choices);
    /// Reads the Space's secrets. `done` may run at once, and is dropped if another project is opened first.
    void readSecrets(const std::function<void(const Variables &)> &done);
    void setSecrets(const Variables &secrets);
    /// The envctl command that is equivalent to start().
    Command command() const;

    /// While previewing, the plan is remade when the project or the choices change. This contacts the Hub.
    void setPreviewing(bool isOn);
    /// The job whose plan is the latest: job(), or one that only plans. It may be null, or have no plan.
    const ShipJob *planner() const { return m_preview ? m_preview.get() : m_job.get(); }

    bool needsRegistry() const;
    bool needsSignIn() const;
    /// Starts a job that replays the episode now in Play. Whatever prevents that becomes problem().
    void start();
    /// For a project that cannot run here. Builds its image unverified, which leads to imageBuilt().
    void buildForPlay();
    /// Answers the job's question.
    void approve();
    void cancel();

    /// Null before the first start(), and after the job has ended and another project is opened.
    const ShipJob *job() const { return m_job.get(); }
    bool isBusy() const { return m_job && m_job->isActive(); }
    /// What start() is waiting for before there is a job. Project means the project's local start.
    enum class Wait { Nothing, Project, Keychain };
    Wait waitsFor() const { return m_wait; }
    bool isDue() const { return m_wait != Wait::Nothing; }
    /// The project has changed since job() was planned.
    bool isOutdated() const { return m_job && m_outdated; }
    /// The last project that was open, even if its image or a built-in is open now.
    const QString &lastProject() const { return m_lastProject; }
    /// Why the last start() failed, at once or later.
    std::optional<Error> problem() const;

    /// Asks whether the container engine answers, and sets engine().
    void checkEngine();
    const std::optional<Result<>> &engine() const { return m_engine; }

signals:
    /// job() has been replaced or cleared.
    void jobReplaced();
    void logged(const QString &line);
    void planChanged();
    void imageBuilt(const QString &image);
    void checked(const es::CheckReport &report);
    void changed();

private:
    bool isOpen(const QString &folder) const;
    void followProject();
    /// Cancels a job that awaits an answer if the project has changed, since it would send the old files.
    void dropOutdatedQuestion();
    void followEnd();
    void planSoon();
    void preview();
    ShipRequest requestWith(const Variables &spaceSecrets) const;
    /// Builds the request with the secrets and the token, which may have to be read from the keychain.
    Task<ShipRequest> prepareRequest();
    Task<ShipRequest> prepareToStart();
    void stopWaiting();
    /// Drops the requests that are being prepared, which need the project that was open.
    void dropRequests();
    void startJob(const ShipRequest &request);

    OpenTarget &m_openTarget;
    Owned<ShipJob> m_job;
    Owned<ShipJob> m_preview;
    Delay m_previewDelay{this, &ShipModel::preview};
    bool m_isPreviewing = false;
    Wait m_wait = Wait::Nothing;
    Variables m_secrets;
    LatestOnly m_outdatedCheck{this};
    bool m_outdated = false;
    QString m_lastProject;
    std::optional<Error> m_startProblem;
    Engine m_engineCheck;
    std::optional<Result<>> m_engine;
    TaskSlot m_probing{this};
    TaskSlot m_planning{this};
    TaskSlot m_starting{this};
};

} // namespace es
