#pragma once

#include "core/base/owned.h"
#include "core/client/connection.h"
#include "core/client/envclient.h"
#include "core/episode/secrets.h"
#include "core/server/environment.h"
#include "runsettings.h"

#include <atomic>

namespace es {

/// A running target, as a value that any thread can make clients from.
struct Endpoint
{
    /// Opens a session. With `known`, the server is not asked to describe itself again.
    Owned<EnvClient> connect(const Description *known, Callback<Description> done) const;

    /// Null unless it runs in this process.
    SharedEnvironment environment = {};
    QUrl url = {};
    Connection connection = {};
    /// Null unless it is a project, which is started again after a crash.
    std::shared_ptr<const std::atomic_bool> isRestarting = {};
};

/// Growing waits for a server that is full.
class Backoff
{
public:
    std::chrono::milliseconds next();
    void reset() { m_waits = 0; }
    /// Longer than a session of our own takes to be freed.
    bool hasWaitedLong() const { return m_waits > 5; }

private:
    int m_waits = 0;
};

/// A session before a run, to find out what is there. It takes no step.
class Probe : public QObject
{
    Q_OBJECT

public:
    struct Findings
    {
        Description description = {};
        Json tools = {};
        /// The first state, if it shows a grid.
        Json scene = {};
        Json observation = {};
        QStringList warnings = {};
    };

    /// `secrets` learns the fields, and must outlive this.
    Probe(Endpoint endpoint, RunSettings settings, Secrets &secrets, Callback<Findings> done);

signals:
    void waitingForRoom();

private:
    void begin();
    void reset(std::size_t number, const Callback<> &done);
    void tryAnotherSession(const Callback<> &done);
    std::optional<QString> unrepeatedPart() const;
    QString seedWarning() const;
    void finish(const Result<> &outcome);

    const Endpoint m_endpoint;
    const RunSettings m_settings;
    Secrets &m_secrets;
    const Callback<Findings> m_done;
    Owned<EnvClient> m_client;
    Backoff m_backoff;
    Findings m_findings;
    /// Observations: twice with the first seed, and then perhaps with the next in a new session.
    std::array<Json, 3> m_resets;
};

} // namespace es
