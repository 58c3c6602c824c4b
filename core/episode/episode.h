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
    /// As Target::text() gives it. In a file, "../.." is the folder two above.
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
    /// Takes as much of the file as can be read, and leaves a flaw() if that is not all.
    static Result<std::shared_ptr<Episode>> open(const QString &path);
    /// By its name or its first bytes.
    static bool isEpisodeFile(const QString &path);

    /// Into a new file, which then gets each turn as it is added.
    Result<> saveAs(const QString &path);
    /// The same, but only if another turn comes.
    void saveWithNextTurn(const QString &path);
    /// Writes or replaces a file in one step. The episode stays where it is.
    Result<> writeCopy(const QString &path) const;
    /// Empty until it is saved.
    QString path() const;
    /// For a person: its label, or else its file's name.
    QString caption() const;
    /// For one that belongs to something else, such as a run. It is not saved.
    void setLabel(const QString &label) { m_label = label; }
    /// After its file has been renamed.
    void setPath(const QString &path);
    /// Has its file written to the disk soon. An episode does that itself when it is done or destroyed.
    void sync();
    std::optional<Error> savingProblem() const { return m_journal.problem(); }

    /// Without its state, so that an answered step is kept even if the state never comes. `raw` is as in
    /// Reply. `total` is for a turn that does not follow the last one.
    void append(const Turn &turn, const Json &raw = {}, double total = noNumber);
    /// Of the last turn.
    void appendState(const SharedJson &state);

    const EpisodeHeader &header() const { return m_header; }
    int turnCount() const;
    int stepCount() const { return std::max(0, turnCount() - 1); }
    bool isEmpty() const { return turnCount() == 0; }
    bool isDone() const { return !isEmpty() && facts(turnCount() - 1).done; }
    /// Has the reset and every step after it, as a watched one may not.
    bool isWhole() const;

    struct Flaw
    {
        Error error;
        /// As a killed program leaves it, so that nothing else is missing.
        bool isTornEnd = false;
    };
    const std::optional<Flaw> &flaw() const { return m_flaw; }

    TurnFacts facts(int index) const;
    /// Reads the turn again. It does not exist() if the file has changed since.
    Turn turn(int index) const;
    Turn turnWithoutState(int index) const;
    /// Roughly what turn() and turnWithoutState() have to read.
    qint64 bytesOf(int index) const;
    qint64 bytesWithoutState(int index) const;
    qint64 bytes() const { return m_journal.size(); }

    /// The number at `path` in turns `from` to `to`, excluding the last, with noNumber where there is none.
    /// `before` is that of turn `from - 1`.
    std::vector<double> numbers(const FieldPath &path, int from, int to, double before = noNumber) const;
    /// Of the placeholders in its inputs.
    QStringList secretNames() const;
    /// The first few kilobytes of its inputs, to search in.
    QString inputsText() const;

private:
    struct Entry
    {
        TurnFacts facts;
        Journal::Span turn;
        Journal::Span state = {};
        /// The latest turn with a whole state, which the patches up to this one apply to; -1 for no state.
        int keyframe = -1;
        /// Of the keyframe and those patches.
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
    /// What the next patch is made against. Only the adding thread touches it.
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
