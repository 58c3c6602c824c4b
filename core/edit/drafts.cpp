#include "drafts.h"

#include "core/base/files.h"
#include "core/base/json.h"
#include "core/base/text.h"
#include "core/base/userfolders.h"

#include <QDir>
#include <QUuid>

namespace es {
namespace {

Result<Drafts::Draft> readDraft(const QString &path)
{
    // Not through readFile(): as JSON, a text may be over the limit that it was under.
    QFile file(path);
    const Json read =
        parseJson(decodeText(file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray(), path)
                      .value_or(QString()))
            .value_or(nullptr);
    if (const Json &version = member(read, "format_version");
        version.is_number() && version > draftFormatVersion)
        return newerFormat("Unsaved work", jsonText(version), draftFormatVersion, path);
    if (!member(read, "path").is_string() || !member(read, "text").is_string())
        return fail(ErrorCode::InvalidInput, "This file of unsaved work cannot be read.", {}, path);
    return Drafts::Draft{textOf(read["path"]), textOf(read["text"]), textOf(member(read, "original"))};
}

} // namespace

Drafts::Drafts(QString folder)
    : m_folder(std::move(folder)), m_window(QUuid::createUuid().toString(QUuid::Id128))
{
}

Result<> Drafts::keep(const QString &owner, const Draft &draft)
{
    const Json content{{"envstudio", "draft"},
                       {"format_version", draftFormatVersion},
                       {"path", draft.path.toStdString()},
                       {"original", draft.originalHash.toStdString()},
                       {"text", draft.text.toStdString()}};
    markAsOpen();
    return writeFile(fileFor(owner, draft.path), QByteArray::fromStdString(dumpJson(content)));
}

void Drafts::drop(const QString &owner, const QString &path)
{
    const QString file = fileFor(owner, path);
    if (QFileInfo::exists(file) && readDraft(file) && QFile::remove(file))
        QDir().rmdir(folderFor(owner));
}

std::vector<Result<Drafts::Draft>> Drafts::of(const QString &owner)
{
    std::vector<Result<Draft>> found;
    for (const QFileInfo &file : QDir(folderFor(owner)).entryInfoList({"*.json"}, QDir::Files, QDir::Time)) {
        const QString window = file.baseName().section('-', 1);
        if (window != m_window && isOpen(window))
            continue;
        Result<Draft> draft = readDraft(file.filePath());
        if (draft && window != m_window) {
            markAsOpen();
            if (!QDir().rename(file.filePath(), fileFor(owner, draft->path)))
                continue;
        }
        found.push_back(std::move(draft));
    }
    return found;
}

void Drafts::markAsOpen()
{
    // A draft may be of a file of secrets, which the project keeps from other users.
    QDir().mkpath(m_folder);
    QFile::setPermissions(m_folder, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    if (!m_lock.isLocked())
        m_lock.tryLock(0);
}

bool Drafts::isOpen(const QString &window) const
{
    QLockFile lock(lockPathOf(window));
    lock.setStaleLockTime(0);
    return QFileInfo::exists(lockPathOf(window)) && !lock.tryLock(0);
}

QString Drafts::lockPathOf(const QString &window) const
{
    return compose("%1/%2.lock", m_folder, window);
}

QString Drafts::folderFor(const QString &owner) const
{
    return m_folder + '/' + shortHash(owner.toUtf8());
}

QString Drafts::fileFor(const QString &owner, const QString &path) const
{
    return compose("%1/%2-%3.json", folderFor(owner), shortHash(path.toUtf8()), m_window);
}

} // namespace es
