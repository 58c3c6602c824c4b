#include "foldermirror.h"

#include "core/base/files.h"
#include "core/base/text.h"

#include <QDataStream>
#include <QDir>

namespace es {
namespace {

namespace fs = std::filesystem;

/// Another write within the same tick of the file system's clock would leave the stamp as it is.
bool isTooRecentToTrust(const platform::FileStamp &stamp)
{
    using namespace std::chrono_literals;
    const std::chrono::nanoseconds changed(stamp.changed);
    const auto tick = changed % 1s == 0s ? 2000ms : 20ms;
    return std::chrono::abs(std::chrono::system_clock::now().time_since_epoch() - changed) < tick;
}

QByteArray indexKey(const fs::path &path)
{
    return QByteArray::fromStdString(path.native());
}

Failure copyFailure(const fs::path &path, const std::error_code &error)
{
    if (error == std::errc::operation_canceled)
        return cancelled();
    return fail(ErrorCode::Io,
                compose("The private copy of the project cannot be made: %1.", error.message()),
                "Make room in XDG_CACHE_HOME, or keep large data beside the project and link to it. With "
                "--in-place, envctl plays in the project's own folder.",
                pathText(path));
}

QString namedFiles(const char *verb, const QStringList &paths)
{
    constexpr qsizetype mostNamed = 5;
    const QString more =
        paths.size() > mostNamed ? compose(" and %1 more", paths.size() - mostNamed) : QString();
    return compose("%1 %2 (%3%4)", verb, counted(paths.size(), "file"), paths.mid(0, mostNamed).join(", "),
                   more);
}

} // namespace

QString FileChanges::summary() const
{
    QStringList parts;
    for (const auto &[verb, paths] :
         {std::pair("removed", removed), {"changed", changed}, {"added", added}}) {
        if (!paths.isEmpty())
            parts.append(namedFiles(verb, paths));
    }
    return parts.isEmpty()
               ? QString()
               : compose(
                     "In its private copy of the project, the environment %1. Your originals are unchanged.",
                     parts.join(" and "));
}

void removeTree(const fs::path &path)
{
    std::error_code ignored;
    if (fs::is_directory(fs::symlink_status(path, ignored))) {
        fs::permissions(path, fs::perms::owner_all, fs::perm_options::add, ignored);
        for (const auto &entry : entriesOf(path))
            removeTree(path / entry.first);
    }
    fs::remove(path, ignored);
}

FolderMirror::FolderMirror(const QString &project, const QString &tree, QString index, QStringList skipped)
    : m_project(QDir(project).filesystemPath()),
      m_tree(QDir(tree).filesystemPath()),
      m_indexPath(std::move(index)),
      m_skipped(std::move(skipped))
{
}

Result<> FolderMirror::update(const std::stop_token &stop)
{
    const Index before = readIndex();
    m_index.clear();
    m_folders.clear();
    m_emptyFolders.clear();
    m_scope.emplace(m_project, m_skipped);
    Result<> updated;
    // By index, since each link that is met may add a folder.
    for (std::size_t number = 0; updated && number < m_scope->folders().size(); ++number) {
        const Path folder = m_scope->folders()[number];
        m_folders.removeIf([&](const QString &inner) { return inner.startsWith(pathText(folder) + '/'); });
        m_folders.append(pathText(folder));
        // From the top, or a link that an earlier run left on the way would lead the copying to the original.
        Path above;
        for (auto name = folder.begin(); updated && name != folder.end(); ++name)
            updated = makeFolder(above /= *name);
        updated = updated.and_then([&] { return updateFolder(folder, before, stop); });
    }
    if (!updated) {
        // The next update goes on from here.
        Index both = before;
        both.insert(m_index);
        m_index = both;
    }
    const Result<> remembered = m_index == before ? Result<>() : writeIndex();
    return updated ? remembered : updated;
}

Result<> FolderMirror::makeFolder(const Path &folder) const
{
    const Path copy = copyOf(folder);
    std::error_code error;
    if (fs::is_directory(fs::symlink_status(copy, error)))
        return {};
    removeTree(copy);
    fs::create_directory(copy, error);
    return error ? copyFailure(copy, error) : Result<>();
}

Result<> FolderMirror::updateFolder(const Path &folder, const Index &before, const std::stop_token &stop)
{
    ES_RETURN_IF_FAILED(makeFolder(folder));
    const Path copy = copyOf(folder);
    std::error_code ignored;
    fs::permissions(copy, fs::status(folder, ignored).permissions() | fs::perms::owner_all, ignored);

    FolderEntries wanted;
    if (m_scope->staysEmpty(folder))
        m_emptyFolders.append(pathText(folder));
    else
        wanted = entriesOf(folder);
    std::erase_if(wanted,
                  [&](const auto &entry) { return !m_scope->isCopied(folder / entry.first, entry.second); });
    for (const auto &entry : entriesOf(copy)) {
        if (!wanted.contains(entry.first))
            removeTree(copy / entry.first);
    }
    for (const auto &[name, type] : wanted) {
        if (stop.stop_requested())
            return cancelled();
        const Path entry = folder / name;
        ES_RETURN_IF_FAILED(type == fs::file_type::directory ? updateFolder(entry, before, stop)
                            : type == fs::file_type::symlink ? updateLink(entry)
                                                             : updateFile(entry, before, stop));
    }
    return {};
}

Result<> FolderMirror::updateLink(const Path &link)
{
    m_scope->follow(link);
    const Path copy = copyOf(link);
    std::error_code error;
    if (const Path target = m_scope->targetInCopy(link); fs::read_symlink(copy, error) != target) {
        removeTree(copy);
        if (fs::create_symlink(target, copy, error); error)
            return copyFailure(link, error);
    }
    m_index.insert(indexKey(link), {{}, platform::stampOf(copy)});
    return {};
}

Result<> FolderMirror::updateFile(const Path &file, const Index &before, const std::stop_token &stop)
{
    const Path copy = copyOf(file);
    Stamps stamps{platform::stampOf(file), platform::stampOf(copy)};
    if (stamps != before.value(indexKey(file))) {
        if (isTooRecentToTrust(stamps.source))
            stamps.source = {};
        removeTree(copy);
        const std::error_code error = platform::cloneFile(file, copy, stop);
        // The environment could not have read such a file either.
        if (error == std::errc::permission_denied || error == std::errc::no_such_file_or_directory)
            return {};
        if (error)
            return copyFailure(file, error);
        stamps.copy = platform::stampOf(copy);
    }
    m_index.insert(indexKey(file), stamps);
    return {};
}

FileChanges FolderMirror::changes() const
{
    const auto shown = [this](const Path &path) {
        return pathText(isAtOrBelow(path, m_project) ? path.lexically_relative(m_project) : path);
    };
    FileChanges found;
    Index unseen = m_index;
    std::vector<Path> folders;
    for (const QString &folder : m_folders)
        folders.push_back(QDir(folder).filesystemPath());
    while (!folders.empty()) {
        const Path folder = std::move(folders.back());
        folders.pop_back();
        for (const auto &[name, type] : entriesOf(copyOf(folder))) {
            const Path path = folder / name;
            if (!m_scope->isCopied(path, type))
                continue;
            if (type == fs::file_type::directory)
                folders.push_back(path);
            else if (!unseen.contains(indexKey(path)))
                found.added.append(shown(path));
            else if (unseen.take(indexKey(path)).copy != platform::stampOf(copyOf(path)))
                found.changed.append(shown(path));
        }
    }
    for (auto entry = unseen.cbegin(); entry != unseen.cend(); ++entry)
        found.removed.append(shown(entry.key().toStdString()));
    for (QStringList *paths : {&found.added, &found.changed, &found.removed})
        paths->sort();
    return found;
}

FolderMirror::Index FolderMirror::readIndex() const
{
    Index index;
    QFile file(m_indexPath);
    if (!file.open(QIODevice::ReadOnly))
        return index;
    for (QDataStream in(&file); !in.atEnd() && in.status() == QDataStream::Ok;) {
        QByteArray path;
        Stamps stamps;
        in >> path;
        for (platform::FileStamp *stamp : {&stamps.source, &stamps.copy})
            in >> stamp->size >> stamp->number >> stamp->changed;
        index.insert(path, stamps);
    }
    return index;
}

Result<> FolderMirror::writeIndex() const
{
    QByteArray bytes;
    QDataStream out(&bytes, QIODevice::WriteOnly);
    for (auto entry = m_index.cbegin(); entry != m_index.cend(); ++entry) {
        out << entry.key();
        for (const platform::FileStamp &stamp : {entry->source, entry->copy})
            out << stamp.size << stamp.number << stamp.changed;
    }
    return writeFile(m_indexPath, bytes);
}

} // namespace es
