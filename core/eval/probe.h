#pragma once

#include "endpoint.h"
#include "runsettings.h"

#include "core/episode/secrets.h"

namespace es {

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
        /// Of the first reset.
        Json result = {};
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
