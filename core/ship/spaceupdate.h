#pragma once

#include "spaceplan.h"

#include "core/base/steps.h"
#include "core/hub/buildwatch.h"
#include "core/hub/repocommit.h"

namespace es {

/// Carries out a SpacePlan: creates the Space, makes its settings, and only then sends one commit. Cancel it
/// through the client.
class SpaceUpdate : public QObject
{
    Q_OBJECT

public:
    /// `staged` holds at least the files that are added or changed.
    SpaceUpdate(HubClient &hub, const ShipPlan &plan, SpacePlan space,
                const std::vector<OutgoingFile> &staged, QObject *parent);

    void start(const Callback<> &done);

    /// What has become of the Space so far, as sentences.
    QString account() const;
    const SpacePlan &plan() const { return m_space; }
    bool hasCreated() const { return m_hasCreated; }
    /// These three need start() to have succeeded.
    const SpaceInfo &info() const { return m_info; }
    /// Of the Space's page, or of the pull request.
    QUrl link() const;
    BuildWatch::Expect expectation() const;

signals:
    void progressed(qint64 bytes, qint64 totalBytes);
    void logged(const QString &line);

private:
    void create(const Callback<> &done);
    void confirm(const Callback<> &done);
    void makeSettings(const Callback<> &done);
    /// `what` is as in "Set the variable A", and goes into the account.
    AsyncStep accounted(const QString &what, AsyncStep step);
    void commit(const Callback<> &done);

    HubClient &m_hub;
    const SpacePlan m_space;
    RepoCommit::Request m_request;
    SpaceInfo m_info;
    Owned<RepoCommit> m_commit;
    std::optional<RepoCommit::Receipt> m_receipt;
    QStringList m_made;
    QStringList m_perhapsMade;
    bool m_hasCreated = false;
    bool m_restarts = false;
};

} // namespace es
