#include "foldermirror.h"

#include "core/base/files.h"
#include "core/base/text.h"

#include <QDataStream>
#include <QDir>

#include <map>

namespace es {
namespace {

namespace fs = std::filesystem;

/// By name. A folder that cannot be read has none.
std::map<fs::path, fs::file_type> entriesOf(const fs::path &folder)
{
    std::map<fs::path, fs::file_type> entries;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        std::error_code ignored;
        entries[entry->path().filename()] = entry->symlink_status(ignored).type();
    }
    return entries;
}

/// A repository further down is the environment's own data, but a file named .git points at the user's.
bool isMirrored(const fs::path &path, fs::file_type type)
{
    using enum fs::file_type;
    if (path.filename() == ".git")
        return type == directory && path.has_parent_path();
    return path.filename() != "__pycache__" && (type == regular || type == directory || type == symlink);
}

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

QString shownPath(const fs::path &path)
{
    return QFile::decodeName(indexKey(path));
}

Failure copyFailure(const fs::path &path, const std::error_code &error)
{
    if (error == std::errc::operation_canceled)
        return fail(ErrorCode::Cancelled, "Cancelled.");
    return fail(ErrorCode::Io,
                compose("The private copy of the project cannot be made: %1.", error.message()),
                "Make room in XDG_CACHE_HOME, or keep large data beside the project and link to it. With "
                "--in-place, envctl plays in the project's own folder.",
                shownPath(path));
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
               : compose("In its private copy of the project, the environment %1. That did not reach your "
                         "own files.",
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

FolderMirror::FolderMirror(const QString &source, const QString &copy, QString index, QStringList skipped)
    : m_source(QDir(source).filesystemPath()),
      m_copy(QDir(copy).filesystemPath()),
      m_indexPath(std::move(index)),
      m_skipped(std::move(skipped))
{
}

Result<> FolderMirror::update(const std::stop_token &stop)
{
    const Index before = readIndex();
    m_index.clear();
    m_emptyFolders.clear();
    const Result<> updated = updateFolder({}, before, stop);
    if (!updated) {
        // The next update goes on from here.
        Index both = before;
        both.insert(m_index);
        m_index = both;
    }
    const Result<> remembered = m_index == before ? Result<>() : writeIndex();
    return updated ? remembered : updated;
}

Result<> FolderMirror::updateFolder(const Path &folder, const Index &before, const std::stop_token &stop)
{
    const Path copy = (m_copy / folder / "").parent_path();
    std::error_code error;
    if (!fs::is_directory(fs::symlink_status(copy, error))) {
        removeTree(copy);
        if (fs::create_directories(copy, error); error)
            return copyFailure(copy, error);
    }
    fs::permissions(copy, fs::status(m_source / folder, error).permissions() | fs::perms::owner_all, error);

    std::map<Path, fs::file_type> wanted;
    if (staysEmpty(folder))
        m_emptyFolders.append(shownPath(m_source / folder));
    else
        wanted = entriesOf(m_source / folder);
    std::erase_if(wanted, [&](const auto &entry) { return !isMirrored(folder / entry.first, entry.second); });
    for (const auto &entry : entriesOf(copy)) {
        if (!wanted.contains(entry.first))
            removeTree(copy / entry.first);
    }
    for (const auto &[name, type] : wanted) {
        if (stop.stop_requested())
            return fail(ErrorCode::Cancelled, "Cancelled.");
        if (Result<> updated = type == fs::file_type::directory
                                   ? updateFolder(folder / name, before, stop)
                                   : updateFile(folder / name, type == fs::file_type::symlink, before, stop);
            !updated)
            return updated;
    }
    return {};
}

Result<> FolderMirror::updateFile(const Path &file, bool isLink, const Index &before,
                                  const std::stop_token &stop)
{
    const Path source = m_source / file;
    const Path copy = m_copy / file;
    Stamps stamps{platform::stampOf(source), platform::stampOf(copy)};
    if (stamps != before.value(indexKey(file))) {
        if (isTooRecentToTrust(stamps.source))
            stamps.source = {};
        removeTree(copy);
        const std::error_code error = isLink ? copyLink(file) : platform::cloneFile(source, copy, stop);
        // The environment could not have read such a file either.
        if (error == std::errc::permission_denied || error == std::errc::no_such_file_or_directory)
            return {};
        if (error)
            return copyFailure(source, error);
        stamps.copy = platform::stampOf(copy);
    }
    m_index.insert(indexKey(file), stamps);
    return {};
}

// An absolute link into the project would lead out of the copy, to the user's own file.
std::error_code FolderMirror::copyLink(const Path &link) const
{
    std::error_code error;
    Path target = fs::read_symlink(m_source / link, error);
    if (error)
        return error;
    if (const Path real = fs::weakly_canonical(target, error);
        target.is_absolute() && !error && *real.lexically_relative(m_source).begin() != "..")
        target = real.lexically_relative((m_source / link).parent_path());
    fs::create_symlink(target, m_copy / link, error);
    return error;
}

bool FolderMirror::staysEmpty(const Path &folder) const
{
    const Path source = m_source / folder;
    std::error_code ignored;
    return !folder.empty()
           && (fs::exists(source / "pyvenv.cfg", ignored) || fs::exists(source / "conda-meta", ignored)
               || m_skipped.contains(shownPath(source)));
}

FileChanges FolderMirror::changes() const
{
    FileChanges found;
    Index unseen = m_index;
    for (std::vector<Path> folders{Path()}; !folders.empty();) {
        const Path folder = std::move(folders.back());
        folders.pop_back();
        for (const auto &[name, type] : entriesOf(m_copy / folder)) {
            const Path path = folder / name;
            if (!isMirrored(path, type))
                continue;
            if (type == fs::file_type::directory)
                folders.push_back(path);
            else if (!unseen.contains(indexKey(path)))
                found.added.append(shownPath(path));
            else if (unseen.take(indexKey(path)).copy != platform::stampOf(m_copy / path))
                found.changed.append(shownPath(path));
        }
    }
    for (auto entry = unseen.cbegin(); entry != unseen.cend(); ++entry)
        found.removed.append(QFile::decodeName(entry.key()));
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
