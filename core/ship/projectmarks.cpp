#include "projectmarks.h"

#include "core/base/platform.h"
#include "core/base/userfolders.h"
#include "core/contents/git.h"

#include <QRegularExpression>

namespace es {
namespace {

constexpr const char *folderNoteName = "envstudio.project";

QByteArray folderMarkOf(const QString &folder)
{
    const QByteArray noted = platform::folderNote(folder, folderNoteName);
    return noted.isEmpty() ? platform::birthMarkOf(folder) : noted;
}

/// The same over SSH and HTTPS, and with or without a sign-in.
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
            marks.m_marks[kind].append(kind + ':' + shortHash(QString(value + '\n' + place).toUtf8()));
    };
    if (!project.id.isEmpty())
        add("id", {project.id});
    add("folder", {QString::fromLatin1(folderMarkOf(project.folder))});
    // A repository that holds none of its files, such as one of the home folder, says nothing about it.
    if (git(QStringList{"ls-tree", "HEAD"}).isEmpty())
        return marks;
    const QString place = git(QStringList{"rev-parse", "--show-prefix"}).value(0);
    for (const QString &address : git(QStringList{"config", "--get", "remote.origin.url"}))
        add("origin", {repositoryName(address)}, place);
    if (git(QStringList{"rev-parse", "--is-shallow-repository"}) != QStringList("true"))
        add("root", git(QStringList{"rev-list", "--max-parents=0", "--first-parent", "HEAD"}), place);
    // A shallow clone has no first commit, but knows its own and that one's parents.
    const QStringList parents =
        git(QStringList{"cat-file", "commit", "HEAD"}).filter(QRegularExpression(R"(\Aparent \w+\z)"));
    add("commit",
        git(QStringList{"rev-list", "--max-count=100", "HEAD"})
            + QStringList(parents).replaceInStrings("parent ", QString()),
        place);
    return marks;
}

bool ProjectMarks::match(const QStringList &recorded) const
{
    const bool goesById = m_marks.contains("id") && !recorded.filter("id:").isEmpty();
    return std::ranges::any_of(recorded, [&](const QString &mark) {
        const QString kind = mark.section(':', 0, 0);
        return (!goesById || kind == "id") && m_marks.value(kind).contains(mark);
    });
}

QStringList ProjectMarks::addedTo(QStringList recorded, bool renewsCommit) const
{
    // Each clone is a new folder, so that mark is only for a project that has no other.
    const QStringList kinds = m_marks.contains("id")       ? QStringList{"id"}
                              : m_marks.contains("commit") ? QStringList{"origin", "root", "commit"}
                                                           : QStringList{"folder"};
    for (const QString &kind : kinds) {
        if (!m_marks.contains(kind))
            continue;
        const auto isOfKind = [&](const QString &mark) { return mark.startsWith(kind + ':'); };
        if (kind == "commit" && renewsCommit)
            recorded.removeIf(isOfKind);
        if (kind != "commit" || std::ranges::none_of(recorded, isOfKind))
            recorded.append(m_marks[kind].first());
    }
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
