#pragma once

#include "shapes.h"

#include "core/base/owned.h"
#include "core/episode/playing.h"

namespace es {

/// The episode being played by hand: its client, its turns, and which of them is on show.
class PlaySession : public QObject
{
    Q_OBJECT

public:
    enum class Status { Detached, Connecting, Live, Lost };

    struct Tool
    {
        QString name;
        QString description;
        SchemaDocument arguments;
    };

    explicit PlaySession(QObject *parent = nullptr);

    enum class Start { NewEpisode, SameEpisode };
    /// Opens `client` and starts an episode. SameEpisode sends the reset and actions that were last
    /// played by hand again, even those that an earlier replay did not reach.
    void attach(Owned<EnvClient> client, Start start);
    /// Lets the client go, and forgets the episode.
    void detach();
    /// Lets the client go, which frees its session on the server, and keeps the episode on show.
    void hangUp();

    /// Chooses a seed if none is given, so that every episode can be replayed.
    void reset(std::optional<std::uint64_t> seed, Json arguments = Json::object());
    /// Actions wait their turn, so that no key press is lost. Those after the episode's end are dropped.
    void step(Json action);

    Status status() const { return m_status; }
    bool canStep() const { return m_status == Status::Live && !m_episode.isEmpty() && !m_episode.isDone(); }
    bool isBusy() const { return !m_waiting.empty(); }
    /// The turn in flight has taken long enough for a person to wonder.
    bool isWaitingLong() const { return isBusy() && !m_patience.isActive(); }
    /// Why the status is Lost.
    std::optional<Error> ending() const { return m_status == Status::Lost ? m_problem : std::nullopt; }
    /// Why the last turn was refused, if it was of this kind.
    std::optional<Error> problemOf(TurnKind kind) const;

    const Description &description() const { return m_description; }
    const SchemaDocument &actionSchema() const { return m_actionSchema; }
    const SchemaDocument &resetSchema() const { return m_resetSchema; }
    const std::vector<Tool> &tools() const { return m_tools; }

    const Episode &episode() const { return m_episode; }
    std::optional<std::uint64_t> seed() const;
    /// The agent's cell after each turn, as long as the states give one.
    const std::vector<grid::Position> &path() const { return m_path; }

    /// The turn on show; -1 without an episode. It follows each new turn.
    int cursor() const { return m_cursor; }
    void setCursor(int turn);
    /// At the cursor and one turn earlier. Never null pointers, but null JSON where there is no such turn.
    const SharedJson &shownState() const { return m_shownState; }
    const SharedJson &previousState() const { return m_previousState; }

signals:
    /// The description, schemas or tools are new.
    void described();
    /// Status, problems, canStep() or isBusy() may have changed.
    void statusChanged();
    void episodeReplaced();
    void turnAppended();
    void cursorMoved();

private:
    struct Input
    {
        TurnKind kind;
        Json value;
        bool byHand = true;
    };

    void onOpened(const Result<Description> &description);
    void goLive(const Json &toolList);
    void enqueue(Input input);
    void sendNext();
    void onPlayed(Result<PlayedTurn> played);
    void lose(const Error &error);
    void showTurn(int turn);

    Owned<EnvClient> m_client;
    Status m_status = Status::Detached;
    std::optional<Error> m_problem;
    TurnKind m_refusedKind = TurnKind::Step;
    Description m_description;
    SchemaDocument m_actionSchema;
    SchemaDocument m_resetSchema;
    std::vector<Tool> m_tools;

    /// The front one is in flight.
    std::deque<Input> m_waiting;
    QTimer m_patience{this};
    std::vector<Input> m_playedByHand;
    Episode m_episode;
    std::vector<grid::Position> m_path;
    int m_cursor = -1;
    SharedJson m_shownState = std::make_shared<const Json>();
    SharedJson m_previousState = m_shownState;
};

} // namespace es
