#pragma once

#include "engine.h"
#include "snippets.h"
#include "spaceupdate.h"
#include "trial.h"

#include "core/check/checkjob.h"

#include <QTemporaryDir>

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
    ~ShipJob() override { m_stop.request_stop(); }

    enum class Asking {
        /// Whatever needs an answer is an error.
        Never,
        /// Only before it replaces files that the project has not shipped.
        AboutOverwriting,
        /// Also if Check fails, or the plan of a Space has other risks.
        AboutAllRisks,
    };
    /// Before start(). When to wait for approve() or cancel(), before anything is built or sent.
    void setAsking(Asking asking) { m_asking = asking; }
    /// Empty unless it is waiting.
    QString question() const { return m_answer ? m_question : QString(); }
    void approve();

    const ShipRequest &request() const { return m_request; }
    const std::vector<ShipStage> &stages() const { return m_stages; }
    /// Null until the project has been read.
    const ShipPlan *plan() const { return m_plan.get(); }
    /// Empty until the Hub has answered.
    const std::vector<SpacePlan> &spaces() const { return m_spaces; }
    /// Their ids, whatever has failed since.
    QStringList createdSpaces() const;
    /// Null until Check has begun.
    const CheckReport *checkReport() const { return m_checking ? &m_checking->report() : nullptr; }
    const Shipped &shipped() const { return m_shipped; }

signals:
    /// The plan is as complete as it will be. Nothing has been sent yet.
    void planned();
    void checked();

protected:
    void run() override;
    void interrupt() override;

private:
    using Part = void (ShipJob::*)(const Callback<> &);

    void readProject(const Callback<> &done);
    void readSpaces(const Callback<> &done);
    void awaitApproval(const Callback<> &done);
    void passSecrets(const Callback<> &done);
    void checkPlan(const Callback<> &done);
    void findEngine(const Callback<> &done);
    void stageFiles(const Callback<> &done);
    void findEpisodes(const Callback<> &done);
    void checkProject(const Callback<> &done);
    void judgeCheck(const Callback<> &done);
    void build(const Callback<> &done);
    void playContainer(const Callback<> &done);
    void nameImage(const Callback<> &done);
    void send(const Callback<> &done);
    void waitForSpaces(const Callback<> &done);
    void playSpaces(const Callback<> &done);

    /// For running the project on this machine.
    RunOptions localOptions() const;
    /// The image would only fail on them again, after the whole build.
    void leaveOutChangedEpisodes();
    void ask(const QString &question, const Callback<> &done);
    void playTrial(Owned<Runner> runner, const std::vector<TrialEpisode> &episodes, const Callback<> &done);
    void forEachSpace(const std::function<void(SpaceUpdate &, const Callback<> &)> &work,
                      const Callback<> &done);
    /// Does nothing if the stage is skipped or absent.
    AsyncStep inStage(ShipStage::Id stage, Part part);
    bool runs(ShipStage::Id stage) const;
    void report(const QString &note, double progress = -1.0);
    void say(const QString &line);
    void finish(Result<> outcome);

    const ShipRequest m_request;
    TrialChoices m_choices;
    std::vector<ShipStage> m_stages;
    ShipStage::Id m_current = ShipStage::Plan;
    std::stop_source m_stop;
    Asking m_asking = Asking::Never;
    QString m_question;
    Callback<> m_answer;

    std::shared_ptr<const ShipPlan> m_plan;
    std::vector<SpacePlan> m_spaces;
    std::shared_ptr<QTemporaryDir> m_folder;
    std::vector<OutgoingFile> m_staged;
    std::vector<TrialEpisode> m_episodes;
    QString m_imageId;
    Shipped m_shipped;

    Engine m_engine{this};
    HubClient m_hub;
    Owned<CheckJob> m_checking;
    Owned<Trial> m_trial;
    std::vector<Owned<SpaceUpdate>> m_updates;
    Owned<BuildWatch> m_watch;
};

} // namespace es
