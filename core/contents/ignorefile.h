#pragma once

#include <QRegularExpression>

#include <optional>
#include <vector>

namespace es {

/// The patterns of one file such as .gitignore.
class IgnoreFile
{
public:
    enum class Syntax {
        Git,
        /// Every pattern starts at the root, and an exception may reach into an ignored folder.
        Docker,
        /// Git's syntax, but * also matches slashes, as in the file that "openenv push --exclude" takes.
        Exclude,
    };

    IgnoreFile(const QString &text, Syntax syntax);

    /// The last pattern matching `path` (relative to the file's folder) decides. Nullopt if none matches.
    std::optional<bool> ignores(const QString &path, bool isFolder) const;
    bool hasExceptions() const;

private:
    struct Pattern
    {
        QRegularExpression expression;
        bool isException = false;
        bool needsFolder = false;
    };

    std::vector<Pattern> m_patterns;
};

/// Matches like Python's fnmatch, where * crosses slashes. A trailing slash matches a folder's content.
bool matchesGlob(const QString &path, const QString &glob);

} // namespace es
