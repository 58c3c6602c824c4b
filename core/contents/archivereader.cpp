#include "archivereader.h"

#include "core/base/limits.h"

#include <QFile>

#include <archive.h>
#include <archive_entry.h>

namespace es {

bool startsLikeArchive(const QByteArray &start)
{
    using namespace std::string_view_literals;
    constexpr std::size_t tarMarkOffset = 257;
    constexpr std::array marks{"PK\x03\x04"sv,       "7z\xbc\xaf\x27\x1c"sv, "Rar!\x1a\x07"sv,
                               "!<arch>\n"sv,        "\x1f\x8b\x08"sv,       "\xfd\x37zXZ\0"sv,
                               "\x28\xb5\x2f\xfd"sv, "\x04\x22\x4d\x18"sv};
    const std::string_view bytes(start.constData(), static_cast<std::size_t>(start.size()));
    const auto holds = [&](std::size_t offset, std::string_view mark) {
        return bytes.substr(std::min(offset, bytes.size())).starts_with(mark);
    };
    return std::ranges::any_of(marks, std::bind_front(holds, 0)) || (holds(0, "BZh") && holds(4, "1AY&SY"))
           || holds(tarMarkOffset, "ustar\0"sv) || holds(tarMarkOffset, "ustar  \0"sv)
           || (holds(0, "07070") && start.contains('\0'));
}

ArchiveReader::ArchiveReader(const QString &path) : m_archive(archive_read_new(), archive_read_free)
{
    // libarchive's other formats are left off: some start external programs, and some match plain text.
    for (const auto support :
         {archive_read_support_filter_gzip, archive_read_support_filter_bzip2, archive_read_support_filter_xz,
          archive_read_support_filter_zstd, archive_read_support_filter_lz4, archive_read_support_format_zip,
          archive_read_support_format_tar, archive_read_support_format_7zip, archive_read_support_format_rar,
          archive_read_support_format_rar5, archive_read_support_format_ar, archive_read_support_format_cpio,
          archive_read_support_format_raw, archive_read_support_format_empty})
        support(m_archive.get());
    m_isOpen =
        archive_read_open_filename(m_archive.get(), QFile::encodeName(path), limits::mebibyte) == ARCHIVE_OK;
}

Result<std::optional<QString>> ArchiveReader::next()
{
    archive_entry *entry = nullptr;
    const int status = m_isOpen ? archive_read_next_header(m_archive.get(), &entry) : ARCHIVE_FATAL;
    if (status == ARCHIVE_EOF)
        return std::nullopt;
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
        return failure();
    if (archive_entry_is_encrypted(entry) != 0)
        return fail(ErrorCode::PermissionDenied, "it is encrypted");
    if (archive_format(m_archive.get()) != ARCHIVE_FORMAT_RAW)
        return QFile::decodeName(archive_entry_pathname(entry));
    if (archive_filter_code(m_archive.get(), 0) == ARCHIVE_FILTER_NONE)
        return fail(ErrorCode::Unsupported, "its format is not known");
    return QString();
}

Result<QByteArray> ArchiveReader::read()
{
    QByteArray piece(256 * limits::kibibyte, Qt::Uninitialized);
    const la_ssize_t size =
        archive_read_data(m_archive.get(), piece.data(), static_cast<std::size_t>(piece.size()));
    if (size < 0)
        return failure();
    piece.truncate(size);
    return piece;
}

Failure ArchiveReader::failure() const
{
    const QString reason = QString::fromUtf8(archive_error_string(m_archive.get())).simplified();
    return fail(ErrorCode::InvalidInput,
                "it cannot be unpacked" + (reason.isEmpty() ? reason : " (" + reason + ')'));
}

} // namespace es
