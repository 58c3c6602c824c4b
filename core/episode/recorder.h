#pragma once

#include "episode.h"
#include "secrets.h"

#include "core/base/task.h"
#include "core/client/envclient.h"

namespace es {

/// Returns a seed for a reset that has none, so that the episode can be replayed. The seed has few digits, so
/// that a person can read it out and type it in.
std::uint64_t newSeed();

/// Plays turns on an open client, reads the state after each, and adds both to an episode with the secrets
/// removed. Callbacks are dropped when the client is destroyed or released.
class Recorder : public std::enable_shared_from_this<Recorder>
{
public:
    /// Called for each successful reset. May return null to record nothing.
    using NewEpisode = std::function<SharedEpisode()>;

    static std::shared_ptr<Recorder> create(EnvClient &client,
                                            std::shared_ptr<Secrets> secrets = std::make_shared<Secrets>(),
                                            NewEpisode newEpisode = {});

    /// Plays one turn at a time. The request may hold secrets or placeholders, the turn only placeholders.
    void play(const Request &request, Callback<Turn> done, Json note = {});
    Task<Turn> take(Request request, Json note = {});

    /// Stops requesting the environment's state after each turn.
    void skipStates() { m_readsStates = false; }
    const Secrets &secrets() const { return *m_secrets; }
    EnvClient &client() const { return m_client; }
    const SharedEpisode &episode() const { return m_episode; }

private:
    Recorder(EnvClient &client, std::shared_ptr<Secrets> secrets, NewEpisode newEpisode);

    void keepReply(Turn turn, Reply reply, Callback<Turn> done);
    void readState(Turn turn, Callback<Turn> done);

    EnvClient &m_client;
    const std::shared_ptr<Secrets> m_secrets;
    const NewEpisode m_newEpisode;
    SharedEpisode m_episode;
    qint64 m_step = 0;
    bool m_readsStates = true;
};

} // namespace es
