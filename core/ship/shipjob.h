#pragma once

#include "shipplan.h"

#include "core/base/job.h"
#include "core/base/mailbox.h"
#include "core/runner/docker.h"
#include "core/runner/runner.h"

#include <QTemporaryDir>

namespace es {

struct ShipStage
{
    enum Id { Prepare, Build, Start, Replay, Push };
    enum class Status { Waiting, Running, Done, Skipped, Failed, Cancelled };

    QString title;
    Status status = Status::Waiting;
    QString note = {};
    /// From 0 to 1, or negative when it is not known.
    double progress = -1.0;
};

/// The stages of a plan before it runs, by ShipStage::Id.
std::vector<ShipStage> plannedStages(bool verifies, bool pushes);

/// Carries out a plan: builds the image, replays an episode in its container, and only then pushes.
/// It ends after its container is gone, whatever the outcome.
class ShipJob : public Job
{
    Q_OBJECT

public:
    explicit ShipJob(ShipPlan plan, QObject *parent = nullptr);

    const ShipPlan &plan() const { return m_plan; }
    const std::vector<ShipStage> &stages() const { return m_stages; }

protected:
    void run() override;
    void interrupt() override;

private:
    using Next = std::function<void(const ProcessExit &)>;

    void stageContext();
    void build();
    void measureImage();
    void startContainer();
    void chooseEpisode();
    void resetOnly();
    void openContainer(std::function<void()> next);
    void finishPlaying(const QString &note);
    void replay(const SharedEpisode &episode);
    void push();

    enum class Output { Hidden, Logged };
    void runEngine(const Command &command, docker::Operation operation, Output output, Next next);
    void followBuild(const QString &line);
    void begin(ShipStage::Id stage);
    void completeStage(const QString &note);
    void stopContainerThen(std::function<void()> next);
    void finishWith(const Error &error);

    const ShipPlan m_plan;
    std::vector<ShipStage> m_stages;
    ShipStage::Id m_current = ShipStage::Prepare;

    std::shared_ptr<QTemporaryDir> m_context;
    Owned<ChildProcess> m_process;
    Owned<Runner> m_container;
    Owned<EnvClient> m_client;
    /// What follows once the container has been removed.
    std::function<void()> m_afterContainer;
    Mailbox m_mailbox{this};
};

} // namespace es
