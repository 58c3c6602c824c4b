#include "core/base/platform.h"

#include <QFile>
#include <QScopeGuard>

#include <array>
#include <cerrno>
#include <fcntl.h>
#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/xattr.h>
#include <unistd.h>

namespace es::platform {
namespace {

std::error_code lastFileError()
{
    return {errno, std::generic_category()};
}

std::error_code copyData(int from, int to, const struct stat &source, const std::stop_token &stop)
{
    constexpr off_t pieceBytes = 64L << 20;
    constexpr quint64 statBlockBytes = 512;
    // Refused before it begins, so that the user's disk is not filled to find out.
    if (struct statvfs disk = {};
        fstatvfs(to, &disk) == 0 && disk.f_blocks > 0
        && static_cast<quint64>(source.st_blocks) * statBlockBytes > disk.f_bavail * disk.f_frsize)
        return std::make_error_code(std::errc::no_space_on_device);
    for (off_t at = 0; (at = lseek(from, at, SEEK_DATA)) >= 0;) {
        if (stop.stop_requested())
            return std::make_error_code(std::errc::operation_canceled);
        const off_t length = std::clamp<off_t>(lseek(from, at, SEEK_HOLE) - at, 1, pieceBytes);
        if (lseek(to, at, SEEK_SET) < 0 || sendfile(to, from, &at, static_cast<std::size_t>(length)) < 0)
            return lastFileError();
    }
    // ENXIO is how the search for more data ends.
    return errno == ENXIO && ftruncate(to, source.st_size) == 0 ? std::error_code() : lastFileError();
}

} // namespace

bool mustBeWrittenInPlace(const QString &path)
{
    struct stat file = {};
    return stat(QFile::encodeName(path), &file) == 0
           && (file.st_nlink > 1 || file.st_uid != geteuid() || file.st_gid != getegid());
}

bool syncToDisk(int descriptor)
{
    return fdatasync(descriptor) == 0;
}

std::error_code syncPath(const QString &path)
{
    const int file = open(QFile::encodeName(path), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return {};
    const auto closing = qScopeGuard([file] { close(file); });
    return fsync(file) == 0 || errno == EINVAL ? std::error_code() : lastFileError();
}

FileStamp stampOf(const std::filesystem::path &path)
{
    constexpr qint64 nanosecondsInASecond = 1'000'000'000;
    struct stat file = {};
    if (lstat(path.c_str(), &file) != 0)
        return {};
    return {file.st_size, file.st_ino, file.st_ctim.tv_sec * nanosecondsInASecond + file.st_ctim.tv_nsec};
}

std::error_code cloneFile(const std::filesystem::path &from, const std::filesystem::path &to,
                          const std::stop_token &stop)
{
    const int original = open(from.c_str(), O_RDONLY | O_CLOEXEC);
    if (original < 0)
        return lastFileError();
    const auto closingOriginal = qScopeGuard([original] { close(original); });
    const int copy = open(to.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (copy < 0)
        return lastFileError();
    const auto closingCopy = qScopeGuard([copy] { close(copy); });
    struct stat source = {};
    if (fstat(original, &source) != 0)
        return lastFileError();
    if (ioctl(copy, FICLONE, original) != 0) {
        if (const std::error_code error = copyData(original, copy, source, stop))
            return error;
    }
    const std::array times{source.st_atim, source.st_mtim};
    const bool isAlike =
        fchmod(copy, (source.st_mode & ACCESSPERMS) | S_IRUSR) == 0 && futimens(copy, times.data()) == 0;
    return isAlike ? std::error_code() : lastFileError();
}

QByteArray birthMarkOf(const QString &path)
{
    const QByteArray name = QFile::encodeName(path);
    struct statx file = {};
    if (statx(AT_FDCWD, name, 0, STATX_INO | STATX_BTIME, &file) != 0)
        return {};
    // The number alone is given out again at once. The device's may change with a restart.
    QByteArray number = QByteArray::number(file.stx_ino) + ' ';
    if ((file.stx_mask & STATX_BTIME) != 0)
        return number + QByteArray::number(file.stx_btime.tv_sec) + '.'
               + QByteArray::number(file.stx_btime.tv_nsec);
    // Where no time of birth is kept, as on NFS, the handle tells one use of a number from the next.
    alignas(file_handle) std::array<char, sizeof(file_handle) + MAX_HANDLE_SZ> buffer{};
    auto *handle = reinterpret_cast<file_handle *>(buffer.data());
    handle->handle_bytes = MAX_HANDLE_SZ;
    int mount = 0;
    if (name_to_handle_at(AT_FDCWD, name, handle, &mount, AT_SYMLINK_FOLLOW) != 0)
        return number;
    return number + QByteArray(buffer.data() + sizeof(file_handle), handle->handle_bytes).toHex();
}

QByteArray folderNote(const QString &folder, const char *name)
{
    std::array<char, 256> note{};
    const ssize_t size =
        getxattr(QFile::encodeName(folder), QByteArray("user.").append(name), note.data(), note.size());
    return {note.data(), std::max<ssize_t>(size, 0)};
}

void setFolderNote(const QString &folder, const char *name, const QByteArray &note)
{
    setxattr(QFile::encodeName(folder), QByteArray("user.").append(name), note.constData(),
             static_cast<std::size_t>(note.size()), 0);
}

} // namespace es::platform
