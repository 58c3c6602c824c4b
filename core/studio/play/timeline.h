#pragma once

#include "preferences.h"

#include "core/policy/sentrequest.h"

namespace es {

/// The episode on show and the turn at its cursor: what every panel of Play follows. A large turn is read in
/// the background, so the turn on show may lag behind the cursor.
class Timeline : public QObject
{
    Q_OBJECT

public:
    enum class Source { Live, Saved, Watched };

    explicit Timeline(Settings &settings);

    /// Puts the cursor at the end, or at the start for a saved episode. Passing `latest` avoids reading the
    /// last turn.
    void show(SharedEpisode episode, Source source, const Turn &latest = {});

    /// Picks up the episode's new turns. The cursor moves to the end, unless the user is looking back through
    /// a session that someone else plays.
    void extend(const Turn &latest = {});

    /// Never null.
    const SharedEpisode &episode() const { return m_episode; }
    Source source() const { return m_source; }
    /// The count that signals have announced so far. The episode itself may have more turns.
    int turnCount() const { return m_turnCount; }
    const Schema &observationSchema() const { return m_observationSchema.root(); }
    /// The views of the turn on show, the best first. Empty while there is none.
    const std::vector<View> &views() const { return m_views; }
    /// Whether the best view was a picture when a turn was last on show.
    bool hasPicture() const { return m_hasPicture; }
    /// While this is set, a live episode has a transcript even if the environment chose its task.
    void setOfTasks(bool isOfTasks);
    /// The model that Play would ask, if the episode is one of the open target.
    std::optional<NextModel> nextModel() const { return m_nextModel ? m_nextModel() : std::nullopt; }
    void setNextModelSource(std::function<std::optional<NextModel>()> source)
    {
        m_nextModel = std::move(source);
    }
    Preferences &preferences() { return m_preferences; }

    /// -1 if there are no turns.
    int cursor() const { return m_cursor; }
    /// Clamped to the episode.
    void setCursor(int index);

    int shownIndex() const { return m_shownIndex; }
    const Turn &shown() const { return m_shown; }
    const Turn &previous() const { return m_previous; }

    /// The number at `path` in each turn, or noNumber. For a long episode this is short at first, and
    /// numbersRead() follows.
    const std::vector<double> &numbers(const FieldPath &path);

    /// The thing that the user has selected, and the value under the pointer. They link a map and the trees.
    const FieldPath &selection() const { return m_selection; }
    void select(const FieldPath &path);
    void pointAt(const FieldPath &path);

signals:
    void selectionChanged();
    /// `path` is empty once the pointer has left.
    void pointedAt(const es::FieldPath &path);
    /// A value was clicked in a tree. A map selects it if it is a thing.
    void valuePicked(const es::FieldPath &path);
    void hasPictureChanged();
    void episodeReplaced();
    void turnsAppended();
    void cursorMoved();
    void turnShown();
    void numbersRead();

private:
    struct Numbers
    {
        std::vector<double> values;
        bool isBeingRead = false;
    };

    void findViews();
    void moveTo(int index, const Turn &known);
    void setShown(int index, Turn shown, Turn previous);

    std::function<std::optional<NextModel>()> m_nextModel;
    Preferences m_preferences;
    SharedEpisode m_episode = std::make_shared<Episode>();
    SchemaDocument m_observationSchema;
    Source m_source = Source::Live;
    /// The number of turns that were looked at, and whether they read as a transcript.
    std::pair<int, bool> m_hasTranscript;
    std::vector<View> m_views;
    bool m_hadMap = false;
    bool m_hasPicture = false;
    FieldPath m_selection;
    FieldPath m_pointedAt;
    bool m_isOfTasks = false;
    int m_turnCount = 0;
    int m_cursor = -1;
    int m_shownIndex = -1;
    Turn m_shown;
    Turn m_previous;
    LatestOnly m_reading{this};
    /// Readers in the background hold on to the map that they are for.
    std::shared_ptr<std::map<FieldPath, Numbers>> m_numbers =
        std::make_shared<std::map<FieldPath, Numbers>>();
};

} // namespace es
