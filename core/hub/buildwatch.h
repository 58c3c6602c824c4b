#pragma once

#include "logstream.h"

#include "core/base/owned.h"

#include <QElapsedTimer>

namespace es {

/// Follows a Space until it runs what was pushed. For a while after a commit the Hub goes on reporting the
/// build before it, running or failed, so a stage counts only once it is known to be the new build's.
class BuildWatch : public QObject
{
    Q_OBJECT

public:
    enum class Expect { Build, Restart, NoChange };

    /// Cancel it through the client.
    BuildWatch(HubClient &hub, QString spaceId, QString sha, Expect expect, QObject *parent);

    void start(Callback<> done);

signals:
    void logged(const QString &line);
    void stageRead(const QString &text);

private:
    void poll();
    void judge(const SpaceRuntime &runtime);
    bool isOurs(const SpaceRuntime &runtime) const;
    void openLog(LogStream::Kind kind);
    void finishAfterLog(const Result<> &outcome);
    void finish(const Result<> &outcome);

    HubClient &m_hub;
    const QString m_spaceId;
    const QString m_sha;
    const Expect m_expect;
    Callback<> m_done;
    QTimer m_nextPoll{this};
    QElapsedTimer m_sinceStart;
    QElapsedTimer m_sinceBusy;
    Owned<LogStream> m_log;
    std::optional<Result<>> m_verdict;

    bool m_sawBuilding = false;
    bool m_sawStarting = false;
};

} // namespace es
