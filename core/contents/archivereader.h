#pragma once

#include "core/base/result.h"

#include <memory>
#include <optional>

struct archive;

namespace es {

/// Detects zip, tar, 7z, rar, ar, cpio, or a gzip, bzip2, xz, zstd or lz4 file from its first bytes.
bool startsLikeArchive(const QByteArray &start);

/// Reads the files of an archive one after another. Nothing is written, and no program is started.
class ArchiveReader
{
public:
    explicit ArchiveReader(const QString &path);

    /// Returns the next entry's name (empty for a single compressed file), or nullopt at the end.
    Result<std::optional<QString>> next();
    /// Returns the next piece of the current entry, or an empty array at its end.
    Result<QByteArray> read();

private:
    Failure failure() const;

    std::unique_ptr<archive, int (*)(archive *)> m_archive;
    bool m_isOpen = false;
};

} // namespace es
