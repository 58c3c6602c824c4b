#pragma once

#include "core/episode/testepisode.h"
#include "core/runner/problem.h"

namespace es {

/// What has gone wrong since the last start.
class ProblemList : public QObject
{
    Q_OBJECT

public:
    struct Entry : Problem
    {
        /// From the error's place. Empty, and 0, where that names none.
        QString file() const;
        int line() const;

        /// The details, and then the hint.
        QString explanation() const;
        /// The same line for line, without the project's `folder` and those of libraries.
        QString shortExplanation(const QString &folder) const;
        struct Place
        {
            QString path;
            int line = 0;
        };
        /// The file that a line of the explanation, counted from 0, belongs to. Nothing unless it exists.
        std::optional<Place> placeAt(int index, const QString &folder) const;

        /// Set for a kept episode that no longer plays the same.
        std::optional<TestResult> test = {};
    };

    /// One that is there already moves to the end.
    void add(Entry entry);
    void clear();
    void removeTest(const QString &path);

    const std::vector<Entry> &entries() const { return m_entries; }
    /// The latest that is no warning, or null.
    const Entry *lastError() const;

signals:
    void changed();

private:
    std::vector<Entry> m_entries;
};

} // namespace es
