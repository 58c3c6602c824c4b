#pragma once

#include "logstream.h"

#include <QElapsedTimer>

namespace es {

/// Follows a Space until it runs what was pushed. For a while after a commit the Hub goes on reporting the
/// build before it, running or failed, so a stage counts only once it is known to be the new build's.
class BuildWatch : public QObject
{
    Q_OBJECT

public:
    enum class Expect { Build, Restart, NoChange };

    BuildWatch(HubClient &hub, QString spaceId, QString sha, Expect expect);

    Task<> run();

signals:
    void logged(const QString &line);
    void stageRead(const QString &text);

private:
    bool isOurs(const SpaceRuntime &runtime) const;
    Result<> checkProgress(const SpaceRuntime &runtime) const;
    void openLog(LogStream::Kind kind);
    Task<> finishLog();

    HubClient &m_hub;
    const QString m_spaceId;
    const QString m_sha;
    const Expect m_expect;
    QElapsedTimer m_sinceStart;
    QElapsedTimer m_sinceBusy;
    bool m_sawBuilding = false;
    bool m_sawStarting = false;
    std::optional<LogStream> m_log;
    Callback<> m_logEnded;
    TaskSlot m_reading;
};

} // namespace es
