#pragma once

#include "core/base/result.h"

#include <memory>
#include <optional>

struct archive;

namespace es {

/// By its first bytes: zip, tar, 7z, rar, ar, cpio, or one file compressed by gzip, bzip2, xz, zstd or lz4.
bool startsLikeArchive(const QByteArray &start);

/// Reads the files of such an archive one after another. Nothing is written, and no program is started.
class ArchiveReader
{
public:
    explicit ArchiveReader(const QString &path);

    /// The name of the next entry, which is empty for a file that is only compressed. Nothing at the end.
    Result<std::optional<QString>> next();
    /// A piece of that entry. Empty at its end.
    Result<QByteArray> read();

private:
    Failure failure() const;

    std::unique_ptr<archive, int (*)(archive *)> m_archive;
    bool m_isOpen = false;
};

} // namespace es
