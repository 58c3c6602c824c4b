#pragma once

#include "core/project/project.h"

#include <QSet>

namespace es {

/// Marks that identify a project after a move, in a fresh clone and in CI, without writing to its files. Each
/// mark is "KIND:HASH", so a public record gives away no address or path.
class ProjectMarks
{
public:
    /// Runs git, so it may take long.
    static ProjectMarks of(const Project &project);

    /// Whether the recorded marks are this project's. If both have an id and the ids differ, they are not.
    bool match(const QStringList &recorded) const;
    /// Whether the marks belong to another folder in the same repository, of which this may be a copy.
    bool standsBeside(const QStringList &recorded) const;
    /// Whether the marks name a commit that this checkout has never had. A shallow clone cannot tell.
    bool lacksCommit(const QStringList &recorded) const;
    /// Returns `recorded` plus the new marks. The marks of the commit and of the place in the repository are
    /// renewed only with `renews`, so that a commit which changes no shipped file does not rebuild the Space.
    QStringList addedTo(QStringList recorded, bool renews) const;

private:
    /// The marks by kind. The first of each kind is recorded, and any may match.
    QMap<QString, QStringList> m_marks;
    QStringList m_placesOfOthers;
};

/// Lets the folder keep its mark on another disk, where the file system allows that.
void keepFolderMark(const QString &folder);

/// The ids of all git blobs that the folder has ever held.
QSet<QString> blobsInHistoryOf(const QString &folder);

} // namespace es
