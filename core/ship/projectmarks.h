#pragma once

#include "core/project/project.h"

#include <QSet>

namespace es {

/// What a project is recognised by after a move, in a fresh clone and in CI, without writing to its files.
/// Each mark is "KIND:HASH", so a public record gives away no address or path.
class ProjectMarks
{
public:
    /// Asks git, so it may take long.
    static ProjectMarks of(const Project &project);

    /// Whether the marks in a record are this project's. Two ids that differ settle it.
    bool match(const QStringList &recorded) const;
    /// Whether they are those of another folder in the same repository, of which this may be a copy.
    bool standsBeside(const QStringList &recorded) const;
    /// Whether they name a commit that this checkout has never had. A shallow clone cannot tell.
    bool lacksCommit(const QStringList &recorded) const;
    /// `recorded` with those that are new. The marks of the commit and of the place in the repository are
    /// renewed only with `renews`, so that a commit which changes no shipped file does not rebuild the Space.
    QStringList addedTo(QStringList recorded, bool renews) const;

private:
    /// By kind. The first of each is recorded, and any may match.
    QMap<QString, QStringList> m_marks;
    QStringList m_placesOfOthers;
};

/// Lets the folder keep its mark on another disk, where the file system allows that.
void keepFolderMark(const QString &folder);

/// The ids of all that git has ever held in that folder.
QSet<QString> blobsInHistoryOf(const QString &folder);

} // namespace es
