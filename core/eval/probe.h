#pragma once

#include "endpoint.h"
#include "runsettings.h"

#include "core/base/task.h"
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
    Probe(Endpoint endpoint, RunSettings settings, Secrets &secrets);

    /// Waits for as long as the server is full.
    Task<Findings> run();

signals:
    void waitingForRoom();

private:
    Task<> trySession();
    Task<> reset(std::size_t number);
    Task<> tryAnotherSession();
    Task<Description> openSession(const Description *known);
    Task<Reply> send(const Request &request);
    std::optional<QString> unrepeatedPart() const;
    QString seedWarning() const;

    const Endpoint m_endpoint;
    const RunSettings m_settings;
    Secrets &m_secrets;
    Owned<EnvClient> m_client;
    Findings m_findings;
    /// Observations: twice with the first seed, and then perhaps with the next in a new session.
    std::array<Json, 3> m_resets;
};

} // namespace es
