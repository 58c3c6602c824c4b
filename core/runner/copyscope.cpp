#include "copyscope.h"

#include <QDir>

namespace es {

namespace fs = std::filesystem;

FolderEntries entriesOf(const fs::path &folder)
{
    FolderEntries entries;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        std::error_code ignored;
        entries[entry->path().filename()] = entry->symlink_status(ignored).type();
    }
    return entries;
}

bool isAtOrBelow(const fs::path &path, const fs::path &folder)
{
    return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

QString pathText(const fs::path &path)
{
    return QFile::decodeName(path.c_str());
}

CopyScope::CopyScope(Path project, QStringList skipped)
    : m_project(std::move(project)), m_skipped(std::move(skipped)), m_folders{m_project}
{
    std::error_code ignored;
    Path above = m_project;
    while (above.has_relative_path() && !fs::exists(above / ".git", ignored))
        above = above.parent_path();
    if (above == m_project || !isUsersData(above))
        return;
    m_repository = above;
    if (Room room; fits(above, fs::file_type::directory, room))
        m_folders = {above};
    else
        m_readOnly.append(pathText(above));
}

// A repository further down is the environment's own data, but a file named .git points at the user's.
bool CopyScope::isCopied(const Path &entry, fs::file_type type) const
{
    using enum fs::file_type;
    if (entry.filename() == ".git")
        return type == directory && entry.parent_path() != m_project;
    return entry.filename() != "__pycache__" && (type == regular || type == directory || type == symlink);
}

bool CopyScope::staysEmpty(const Path &folder) const
{
    std::error_code ignored;
    return !isAtOrBelow(m_project, folder)
           && (fs::exists(folder / "pyvenv.cfg", ignored) || fs::exists(folder / "conda-meta", ignored)
               || folder == m_repository / ".git" || m_skipped.contains(pathText(folder)));
}

void CopyScope::follow(const Path &link)
{
    std::error_code error;
    const Path real = fs::weakly_canonical(link.parent_path() / fs::read_symlink(link, error), error);
    if (error || leadsWithin(link) || holds(real) || isAtOrBelow(m_project, real) || !isUsersData(real))
        return;
    const bool isFolder = fs::is_directory(real, error);
    const Path folder = isFolder ? real : real.parent_path();
    if (!fs::is_directory(folder, error) || fs::is_other(real, error))
        return;
    if (!isAtOrBelow(m_project, folder) && isUsersData(folder) && !m_tooLarge.contains(folder)) {
        if (Room left = m_roomForLinks; fits(folder, fs::file_type::directory, left)) {
            m_roomForLinks = left;
            m_folders.push_back(folder);
            return;
        }
        m_tooLarge.insert(folder);
    }
    if (fs::exists(real, error) && !m_readOnly.contains(pathText(real)))
        m_readOnly.append(pathText(real));
}

CopyScope::Path CopyScope::targetInCopy(const Path &link) const
{
    std::error_code error;
    const Path written = fs::read_symlink(link, error);
    const Path real = fs::weakly_canonical(link.parent_path() / written, error);
    return error || leadsWithin(link) || !holds(real) ? written : real.lexically_relative(link.parent_path());
}

bool CopyScope::holds(const Path &path) const
{
    return std::ranges::any_of(m_folders, [&](const Path &folder) { return isAtOrBelow(path, folder); });
}

bool CopyScope::leadsWithin(const Path &link) const
{
    std::error_code ignored;
    const Path written = fs::read_symlink(link, ignored);
    return written.is_relative() && holds((link.parent_path() / written).lexically_normal());
}

// False for the system's files, and for a folder in which programs keep caches, such as the home folder.
bool CopyScope::isUsersData(const Path &path) const
{
    const auto isIn = [&](const Path &folder) { return isAtOrBelow(path, folder); };
    const auto holdsFolder = [&](const QString &folder) {
        return isAtOrBelow(QDir(folder).filesystemPath(), path);
    };
    return std::ranges::none_of(std::array{"/dev", "/etc", "/proc", "/run", "/sys", "/usr/bin", "/usr/lib"},
                                isIn)
           && std::ranges::none_of(m_skipped + QStringList{QDir::homePath(), QDir::tempPath()}, holdsFolder)
           && !staysEmpty(path);
}

bool CopyScope::fits(const Path &path, fs::file_type type, Room &room) const
{
    if (holds(path))
        return true;
    std::error_code error;
    const std::uintmax_t size = type == fs::file_type::regular ? fs::file_size(path, error) : 0;
    room.bytes -= error ? 0 : static_cast<qint64>(size);
    if (--room.entries < 0 || room.bytes < 0)
        return false;
    return type != fs::file_type::directory || staysEmpty(path)
           || std::ranges::all_of(entriesOf(path), [&](const auto &entry) {
                  return !isCopied(path / entry.first, entry.second)
                         || fits(path / entry.first, entry.second, room);
              });
}

} // namespace es
