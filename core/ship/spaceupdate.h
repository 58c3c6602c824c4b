#pragma once

#include "spaceplan.h"

#include "core/hub/buildwatch.h"
#include "core/hub/repocommit.h"

namespace es {

/// Carries out a SpacePlan: creates the Space, makes its settings, and only then sends one commit.
class SpaceUpdate : public QObject
{
    Q_OBJECT

public:
    /// `staged` holds at least the files that are added or changed.
    SpaceUpdate(HubClient &hub, const ShipPlan &plan, SpacePlan space,
                const std::vector<OutgoingFile> &staged);

    Task<> run();

    /// What has become of the Space so far, as sentences.
    QString account() const;
    const SpacePlan &plan() const { return m_space; }
    bool hasCreated() const { return m_hasCreated; }
    /// info(), link() and expectation() are valid only after run() has succeeded.
    const SpaceInfo &info() const { return m_info; }
    /// The URL of the Space's page, or of the pull request.
    QUrl link() const;
    BuildWatch::Expect expectation() const;

signals:
    void progressed(qint64 bytes, qint64 totalBytes);
    void logged(const QString &line);

private:
    Task<> create();
    Task<> confirm();
    Task<> makeSettings();
    /// Runs `change` and records it for account(). `what` is a phrase such as "set the variable A".
    Task<> accounted(QString what, Task<> change);
    Task<> commit();

    HubClient &m_hub;
    const SpacePlan m_space;
    RepoCommit::Request m_request;
    SpaceInfo m_info;
    std::optional<RepoCommit> m_commit;
    std::optional<RepoCommit::Receipt> m_receipt;
    QStringList m_made;
    QStringList m_perhapsMade;
    bool m_hasCreated = false;
    bool m_restarts = false;
};

} // namespace es
