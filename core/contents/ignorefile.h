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
        /// Git's, with a * that also crosses slashes, as in the file that "openenv push --exclude" takes.
        Exclude,
    };

    IgnoreFile(const QString &text, Syntax syntax);

    /// By the last pattern that matches `path`, which is relative to the file's folder. Nothing if none does.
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

/// As Python's fnmatch does it, where * crosses slashes. A trailing slash takes all that is in the folder.
bool matchesGlob(const QString &path, const QString &glob);

} // namespace es
