#pragma once

#include "journal.h"
#include "linescanner.h"
#include "turn.h"

#include <QDateTime>
#include <QStringList>

#include <atomic>
#include <vector>

namespace es {

inline constexpr int episodeFormatVersion = 1;

struct EpisodeHeader
{
    /// The target in the form of Target::text(). In a file, "../.." is the folder two levels above.
    QString target = {};
    QString title = {};
    Description description = {};
    QDateTime started = QDateTime::currentDateTime();
};

/// The turns of one episode, as the lines that docs/episodes.md describes. Only an index is held in memory
/// once it is saved. Turns are only ever added, by one thread at a time, and any thread may read.
class Episode
{
public:
    explicit Episode(EpisodeHeader header = {});
    ~Episode();
    /// Loads as much of the file as can be read, and sets flaw() if some of it cannot.
    static Result<std::shared_ptr<Episode>> open(const QString &path);
    /// Judges by the file's name or its first bytes.
    static bool isEpisodeFile(const QString &path);

    /// Saves to a new file. Later turns are appended to that file as they are added.
    Result<> saveAs(const QString &path);
    /// Defers saveAs() until the next turn is added, so nothing is saved if no turn comes.
    void saveWithNextTurn(const QString &path);
    /// Writes or replaces a file atomically. The episode's path() does not change.
    Result<> writeCopy(const QString &path) const;
    /// Empty until the episode is saved.
    QString path() const;
    /// The name shown to the user: the label, or else the file's name.
    QString caption() const;
    /// Names an episode that belongs to something else, such as a run. The label is not saved.
    void setLabel(const QString &label) { m_label = label; }
    /// Call this after the episode's file has been renamed.
    void setPath(const QString &path);
    /// Schedules a sync of the file to disk. This also happens when the episode is done or destroyed.
    void sync();
    std::optional<Error> savingProblem() const { return m_journal.problem(); }

    /// Adds a turn without its state, so that the step is recorded even if the state never arrives. `raw` is
    /// Reply::raw. `total` is the return so far, needed only if turns were skipped.
    void append(const Turn &turn, const Json &raw = {}, double total = noNumber);
    /// Adds the state of the last turn.
    void appendState(const SharedJson &state);

    const EpisodeHeader &header() const { return m_header; }
    int turnCount() const;
    int stepCount() const { return std::max(0, turnCount() - 1); }
    bool isEmpty() const { return turnCount() == 0; }
    bool isDone() const { return !isEmpty() && facts(turnCount() - 1).done; }
    /// Whether the episode has the reset and every step after it. A watched episode may have gaps.
    bool isWhole() const;

    struct Flaw
    {
        Error error;
        /// Only the end of the file is cut off, as when the writer was killed. Nothing else is missing.
        bool isTornEnd = false;
    };
    const std::optional<Flaw> &flaw() const { return m_flaw; }

    TurnFacts facts(int index) const;
    /// Reads the turn from storage. Turn::exists() is false if the file has changed since.
    Turn turn(int index) const;
    Turn turnWithoutState(int index) const;
    /// Roughly what turn() and turnWithoutState() have to read.
    qint64 bytesOf(int index) const;
    qint64 bytesWithoutState(int index) const;
    qint64 bytes() const { return m_journal.size(); }

    /// Returns the number at `path` for each turn in [`from`, `to`), with noNumber where there is none.
    /// `before` is the number for turn `from - 1`.
    std::vector<double> numbers(const FieldPath &path, int from, int to, double before = noNumber) const;
    /// The names of the secret placeholders in the episode's inputs.
    QStringList secretNames() const;
    /// The first few kilobytes of the episode's inputs, for searching.
    QString inputsText() const;

private:
    struct Entry
    {
        TurnFacts facts;
        Journal::Span turn;
        Journal::Span state = {};
        /// The latest turn with a whole state, which the patches up to this one apply to; -1 for no state.
        int keyframe = -1;
        /// The size of the keyframe plus its patches up to this turn.
        qint64 stateBytes = 0;
    };
    struct Reading
    {};

    explicit Episode(Reading /*tag*/) {}
    Result<> readLines(const QString &path);
    Entry entry(int index) const;
    Json stateOf(int index) const;
    void indexTurn(TurnFacts facts, Journal::Span span);
    void indexInput(const std::string &text);
    void indexState(Journal::Span span, bool isPatch);

    EpisodeHeader m_header;
    QString m_label;
    Journal m_journal;
    std::optional<Flaw> m_flaw;
    /// The state that the next patch is computed against. Only the appending thread touches it.
    SharedJson m_lastState;
    std::atomic_bool m_isUnsynced = false;

    mutable std::mutex m_mutex;
    std::vector<Entry> m_entries;
    QString m_path;
    QString m_pathToSave;
    QStringList m_secretNames;
    std::string m_inputsText;
    bool m_hasGaps = false;
};

using SharedEpisode = std::shared_ptr<Episode>;

} // namespace es
