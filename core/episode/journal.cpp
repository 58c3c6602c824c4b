#include "journal.h"

#include "core/base/files.h"
#include "core/base/limits.h"
#include "core/base/text.h"

#include <QDir>

namespace es {
namespace {

Error savingError(const QFile &file)
{
    return {ErrorCode::Io, compose("The episode cannot be saved: %1.", writeProblem(file)),
            "Check that you may write there, and that the disk has room.", file.fileName()};
}

} // namespace

Result<> Journal::open(const QString &path)
{
    const QFileInfo info(path);
    if (!info.isFile())
        return fail(ErrorCode::NotFound, info.exists() ? "This is not a file." : "There is no such file.", {},
                    path);
    const std::scoped_lock lock(m_mutex);
    m_file->setFileName(path);
    if (!m_file->open(QIODevice::ReadOnly | QIODevice::Unbuffered))
        return fail(ErrorCode::Io, compose("The file cannot be read: %1.", m_file->errorString()), {}, path);

    const QByteArray start = m_file->read(limits::mebibyte);
    const bool isUtf8 =
        QStringConverter::encodingForData(start).value_or(QStringConverter::Utf8) == QStringConverter::Utf8;
    if (isUtf8 && (start.contains('\n') || !start.contains('\r')))
        m_fileSize = m_file->size();
    else
        m_tail = decodeLossily(start + m_file->readAll()).toStdString();
    return {};
}

Result<> Journal::saveAs(const QString &path)
{
    const std::scoped_lock lock(m_mutex);
    QDir().mkpath(QFileInfo(path).absolutePath());
    auto file = std::make_unique<QFile>(path);
    const bool isMade = file->open(QIODevice::ReadWrite | QIODevice::NewOnly | QIODevice::Unbuffered);
    bool isWritten = isMade && (m_fileSize == 0 || m_file->seek(0));
    while (isWritten && file->pos() < m_fileSize)
        isWritten = file->write(m_file->read(std::min(limits::mebibyte, m_fileSize - file->pos()))) > 0;
    if (!isWritten || file->write(m_tail.data(), std::ssize(m_tail)) != std::ssize(m_tail)) {
        m_problem = savingError(*file);
        if (isMade)
            file->remove();
        return Failure(*m_problem);
    }
    m_file = std::move(file);
    m_fileSize += std::ssize(m_tail);
    std::string().swap(m_tail);
    m_problem.reset();
    return {};
}

Result<> Journal::writeCopy(const QString &path, qint64 leftOut) const
{
    bool isWhole = false;
    const auto copy = [&](const ByteSink &write) {
        isWhole = forEachLine([&](std::string_view line, Span, qint64 number) {
            if (number != leftOut)
                write(QByteArray::fromStdString(std::string(line) + '\n'));
            return true;
        });
    };
    return writeFileInPieces(path, copy, [&]() -> Result<> {
        if (isWhole)
            return {};
        return fail(ErrorCode::Io, "The copy cannot be written: its source cannot be read to the end.",
                    "Another program may have shortened it.", path);
    });
}

Journal::Span Journal::append(std::string line)
{
    const std::scoped_lock lock(m_mutex);
    const Span span{m_fileSize + std::ssize(m_tail), std::ssize(line)};
    line += '\n';
    const bool goesToFile = !m_problem && m_file->isWritable();
    if (goesToFile && m_file->seek(m_fileSize)
        && m_file->write(line.data(), std::ssize(line)) == std::ssize(line)) {
        m_fileSize += std::ssize(line);
        return span;
    }
    if (goesToFile)
        m_problem = savingError(*m_file);
    m_tail += line;
    return span;
}

std::string Journal::read(Span span) const
{
    const std::scoped_lock lock(m_mutex);
    if (span.offset >= m_fileSize)
        return m_tail.substr(span.offset - m_fileSize, span.size);
    std::string bytes(std::min(span.size, m_fileSize - span.offset), '\0');
    m_file->seek(span.offset);
    bytes.resize(std::max<qint64>(0, m_file->read(bytes.data(), std::ssize(bytes))));
    return bytes;
}

bool Journal::forEachLine(const std::function<bool(std::string_view, Span, qint64)> &visit) const
{
    // A turn holds its input, its result and perhaps the raw reply.
    constexpr qint64 longestLine = 3 * limits::replyBytes;
    const qint64 end = size();
    qint64 offset = read({0, 3}) == "\xEF\xBB\xBF" ? 3 : 0;
    qint64 number = 0;
    std::string unread;
    for (bool isLast = false; !isLast;) {
        std::size_t searched = unread.size();
        const qint64 from = std::min(end, offset + std::ssize(unread));
        const std::string more = read({from, std::min(limits::mebibyte, end - from)});
        isLast = more.empty() || std::ssize(unread) > longestLine;
        unread += isLast ? "\n" : more;

        std::size_t start = 0;
        for (; (searched = unread.find('\n', searched)) != std::string::npos; start = ++searched) {
            const std::string_view line(unread.data() + start, searched - start);
            ++number;
            if (line.find_first_not_of(" \t\r\x1a") != std::string_view::npos
                && !visit(line, {offset + static_cast<qint64>(start), std::ssize(line)}, number))
                return true;
        }
        unread.erase(0, start);
        offset += static_cast<qint64>(start);
    }
    // If all was read, the offset is past the line end that was added to the last line.
    return offset > end;
}

qint64 Journal::size() const
{
    const std::scoped_lock lock(m_mutex);
    return m_fileSize + std::ssize(m_tail);
}

std::optional<Error> Journal::problem() const
{
    const std::scoped_lock lock(m_mutex);
    return m_problem;
}

} // namespace es
