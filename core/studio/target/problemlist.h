#pragma once

#include "core/devtools/textedits.h"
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
        /// The file and line of the error's place. They are empty and 0 if the place has none.
        QString file() const;
        int line() const;

        /// The details, and then the hint.
        QString explanation() const;
        /// The same lines as explanation(), with the project's `folder` and library folders cut from paths.
        QString shortExplanation(const QString &folder) const;
        struct Place
        {
            QString path;
            int line = 0;
        };
        /// The place that line `index` (from 0) of the explanation refers to. Empty unless the file exists.
        std::optional<Place> placeAt(int index, const QString &folder) const;

        /// Set for a test episode that no longer matches its baseline.
        std::optional<TestResult> test = {};
        /// Play has gone on since, so it stays in the list and is no longer announced.
        bool isPast = false;
        /// Set if a language server has found it.
        std::optional<TextRange> range = {};
    };

    /// An entry that is already listed moves to the end.
    void add(Entry entry);
    void clear();
    /// Marks every entry but those of test episodes as past.
    void putBehind();
    /// Returns whether the test episode was listed.
    bool removeTest(const QString &path);

    const std::vector<Entry> &entries() const { return m_entries; }
    /// The latest entry that is not a warning, or null.
    const Entry *lastError() const;

signals:
    void changed();

private:
    std::vector<Entry> m_entries;
};

} // namespace es
