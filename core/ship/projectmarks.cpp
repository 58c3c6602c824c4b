#include "projectmarks.h"

#include "core/base/platform.h"
#include "core/base/userfolders.h"
#include "core/contents/git.h"

#include <QDir>
#include <QRegularExpression>

namespace es {
namespace {

constexpr const char *folderNoteName = "envstudio.project";

QByteArray folderMarkOf(const QString &folder)
{
    const QByteArray noted = platform::folderNote(folder, folderNoteName);
    return noted.isEmpty() ? platform::birthMarkOf(folder) : noted;
}

QString markOf(const QString &kind, const QString &value, const QString &place = {})
{
    return kind + ':' + shortHash(QString(value + '\n' + place).toUtf8());
}

/// Gives a repository one name over SSH and HTTPS, whether or not its address holds a user.
QString repositoryName(const QString &address)
{
    static const QRegularExpression incidental(R"(\A(\w[\w+]*://)?([^/@]*@)?|:\d+(?=/)|(\.git)?/*\z)");
    return address.toLower().remove(incidental).replace(':', '/');
}

} // namespace

ProjectMarks ProjectMarks::of(const Project &project)
{
    ProjectMarks marks;
    const auto git = std::bind_front(askGit, project.folder);
    const auto add = [&](const QString &kind, const QStringList &values, const QString &place = {}) {
        for (const QString &value : values)
            marks.m_marks[kind].append(markOf(kind, value, place));
    };
    if (!project.id.isEmpty())
        add("id", {project.id});
    add("folder", {QString::fromLatin1(folderMarkOf(project.folder))});
    const QStringList where = git(QStringList{"rev-parse", "--show-toplevel", "--show-prefix"});
    const QString place = where.value(1);
    if (!place.isEmpty()) {
        add("place", {place});
        for (const QString &manifest :
             git(QStringList{"-c", "core.quotePath=false", "ls-files", "--full-name", "--cached", "--others",
                             "--exclude-standard", ":(top,glob)**/openenv.yaml"})) {
            const QString other = manifest.left(manifest.lastIndexOf('/') + 1);
            if (other != place && QDir(where.first()).exists(manifest))
                marks.m_placesOfOthers.append(markOf("place", other));
        }
    }
    // A repository that holds none of its files, such as one of the home folder, says nothing about it.
    if (git(QStringList{"ls-tree", "HEAD"}).isEmpty())
        return marks;
    for (const QString &address : git(QStringList{"config", "--get", "remote.origin.url"}))
        add("origin", {repositoryName(address)}, place);
    if (git(QStringList{"rev-parse", "--is-shallow-repository"}) != QStringList("true"))
        add("root", git(QStringList{"rev-list", "--max-parents=0", "--first-parent", "HEAD"}), place);
    // A shallow clone has no first commit, but knows its own and that one's parents.
    const QStringList parents =
        git(QStringList{"cat-file", "commit", "HEAD"}).filter(QRegularExpression(R"(\Aparent \w+\z)"));
    add("commit",
        git(QStringList{"rev-list", "--max-count=1000", "HEAD"})
            + git(QStringList{"rev-list", "--max-count=1000", "--walk-reflogs", "HEAD"})
            + QStringList(parents).replaceInStrings("parent ", QString()),
        place);
    return marks;
}

bool ProjectMarks::match(const QStringList &recorded) const
{
    const bool goesById = m_marks.contains("id") && !recorded.filter("id:").isEmpty();
    return !standsBeside(recorded) && std::ranges::any_of(recorded, [&](const QString &mark) {
        const QString kind = mark.section(':', 0, 0);
        return (goesById ? kind == "id" : kind != "place") && m_marks.value(kind).contains(mark);
    });
}

bool ProjectMarks::standsBeside(const QStringList &recorded) const
{
    return m_placesOfOthers.contains(recorded.filter("place:").value(0));
}

bool ProjectMarks::lacksCommit(const QStringList &recorded) const
{
    const QStringList commits = recorded.filter("commit:");
    return m_marks.contains("root") && !commits.isEmpty() && !m_marks["commit"].contains(commits.first());
}

QStringList ProjectMarks::addedTo(QStringList recorded, bool renews) const
{
    // Each clone is a new folder, so that mark is only for a project that has no other.
    QStringList kinds = m_marks.contains("id")       ? QStringList{"id"}
                        : m_marks.contains("commit") ? QStringList{"origin", "root"}
                                                     : QStringList{"folder"};
    if (renews) {
        recorded.removeIf(
            [](const QString &mark) { return mark.startsWith("commit:") || mark.startsWith("place:"); });
        kinds << "commit" << "place";
    }
    for (const QString &kind : std::as_const(kinds))
        recorded += m_marks.value(kind).mid(0, 1);
    recorded.removeDuplicates();
    recorded.sort();
    return recorded;
}

void keepFolderMark(const QString &folder)
{
    platform::setFolderNote(folder, folderNoteName, folderMarkOf(folder));
}

QSet<QString> blobsInHistoryOf(const QString &folder)
{
    QSet<QString> ids;
    for (const QString &line :
         askGit(folder, {"rev-list", "--objects", "--missing=allow-any", "HEAD", "--", "."}))
        ids.insert(line.section(' ', 0, 0));
    return ids;
}

} // namespace es
