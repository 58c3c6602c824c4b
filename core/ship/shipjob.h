#pragma once

#include "engine.h"
#include "snippets.h"
#include "spaceupdate.h"
#include "trial.h"

#include "core/check/checkjob.h"
#include "core/runner/runningtarget.h"

#include <QTemporaryDir>

#include <deque>

namespace es {

struct ShipStage
{
    /// An image stops after Replay, and a registry after Send.
    enum Id { Plan, Check, Build, Replay, Send, Wait, Play };
    enum class Status { Waiting, Running, Done, Skipped, Failed, Cancelled };

    QString title;
    Status status = Status::Waiting;
    QString note = {};
    /// From 0 to 1, or negative when it is not known.
    double progress = -1.0;
};

/// The stages of a request before it runs, by ShipStage::Id.
std::vector<ShipStage> plannedStages(const ShipRequest &request);

/// Plans a request and carries it out. Nothing is sent before the project has been checked and its image
/// played, unless that is skipped. It ends after its container is gone, and the hint of its error says what
/// has become of a Space.
class ShipJob : public Job
{
    Q_OBJECT

public:
    explicit ShipJob(ShipRequest request, TrialChoices choices = {}, QObject *parent = nullptr);

    /// Makes the job also ask if Check fails or a Space's plan has a risk. By default it asks only before
    /// replacing files that the project has not shipped. Call this before start().
    void askAboutAllRisks();

    const ShipRequest &request() const { return m_request; }
    const std::vector<ShipStage> &stages() const { return m_stages; }
    /// Null until the project has been read.
    const ShipPlan *plan() const { return m_plan.get(); }
    /// Empty until the Hub has answered.
    const std::vector<SpacePlan> &spaces() const { return m_spaces; }
    /// The ids of the Spaces that were created, even if a later step failed.
    QStringList createdSpaces() const;
    /// Null until Check has begun.
    const CheckReport *checkReport() const { return m_checking ? &m_checking->report() : nullptr; }
    const Shipped &shipped() const { return m_shipped; }

signals:
    /// The plan is as complete as it will be. Nothing has been sent yet.
    void planned();
    void checked();

protected:
    Task<> run() override;

private:
    Task<> ship();
    Task<> makePlan();
    Task<> awaitApproval();
    Result<> passSecrets();
    Task<> checkSpacePlan();
    Task<> findEngine();
    Task<> stageFiles();
    Task<> checkProject();
    Task<> judgeCheck();
    Task<> build();
    Task<> playContainer();
    Task<> nameImage();
    Task<> pushImage();
    Task<> updateSpaces();
    Task<> waitForSpaces();
    Task<> playSpaces();

    /// The options for running the project on this machine.
    RunOptions localOptions() const;
    /// Drops the episodes that Check found changed. They would only fail again, after the whole build.
    void leaveOutChangedEpisodes();
    /// Starts a container or reaches a Space, replays the episodes there or else resets it, and stops it
    /// again. Fails with ErrorCode::Mismatch if an episode plays differently.
    Task<> playTrial(TargetSpec spec, std::vector<TestEpisode> episodes);
    Task<> replayOn(RunningTarget *target, std::vector<TestEpisode> episodes);

    /// Does nothing if the stage is skipped or absent.
    Task<> inStage(ShipStage::Id stage, Task<> work);
    bool runs(ShipStage::Id stage) const;
    void report(const QString &note, double progress = -1.0);
    void say(const QString &line);
    /// Adds what has become of each Space, and takes out the secrets.
    Error explained(Error error) const;

    const ShipRequest m_request;
    TrialChoices m_choices;
    std::vector<ShipStage> m_stages;
    ShipStage::Id m_current = ShipStage::Plan;
    bool m_asksAboutAllRisks = false;

    std::shared_ptr<const ShipPlan> m_plan;
    std::vector<SpacePlan> m_spaces;
    std::shared_ptr<QTemporaryDir> m_folder;
    std::vector<OutgoingFile> m_staged;
    std::vector<TestEpisode> m_episodes;
    QString m_imageId;
    Shipped m_shipped;

    Engine m_engine{stopToken()};
    HubClient m_hub{m_request.hub, stopToken()};
    std::optional<CheckJob> m_checking;
    std::deque<SpaceUpdate> m_updates;
};

} // namespace es
