#pragma once

#include "core/check/run.h"

#include <map>

namespace es {

/// Counts, for each place in a reply, how often it holds the task's reference.
class LeakTally
{
public:
    struct Task
    {
        std::size_t index;
        Json reference;
        /// The reference of another task, which shows how often a place matches by chance. May be null.
        Json decoy;
        QString prompt;
        /// Set if `reference` is only this field of an answer in several.
        QString part = {};
    };

    struct Leak
    {
        FieldPath path = {};
        int hits = 0;
        /// The reference follows words such as "the answer is" in the prompt, which may be meant.
        bool isInPrompt = false;
        /// An example, whose last turn has the reference.
        std::size_t task = 0;
        Run run = {};
        QString part = {};
    };

    /// Reads the last reply of `run`, which is a reset alone or ends in a wrong answer.
    void add(const Task &task, const Run &run);
    int taskCount() const { return m_tasks; }
    /// The places that hold the reference more often than chance and design explain, the worst first.
    std::vector<Leak> leaks() const;
    /// A place that is named or worded like an answer, and held the reference on every task. If leaks() lacks
    /// it, there were too few tasks to rule out luck.
    std::optional<FieldPath> suspect() const;

private:
    struct Place
    {
        Leak leak = {};
        int filled = 0;
        int decoyHits = 0;
        bool hasLongHit = false;
        /// A hit has had words such as "expected" before it.
        bool isAnnounced = false;
        std::size_t firstValue = 0;
        bool varies = false;
    };
    struct Key
    {
        auto operator<=>(const Key &) const = default;

        FieldPath path;
        bool followsWrongAnswer;
        std::string part;
    };

    void read(const Task &task, const Run &run, const FieldPath &path, const Json &value, int &budget);
    bool isLeak(const Key &key, const Place &place) const;

    std::map<Key, Place> m_places;
    int m_tasks = 0;
};

} // namespace es
