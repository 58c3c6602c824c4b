#include "textfile.h"

#include "core/base/files.h"
#include "core/base/limits.h"
#include "core/base/text.h"

#include <QFileInfo>

namespace es {
namespace {

Result<QByteArray> encoded(const TextFile &file)
{
    const auto unfit = std::ranges::find_if(file.text, [](QChar letter) { return letter.unicode() > 0xff; });
    if (file.encoding == QStringConverter::Latin1 && unfit != file.text.end()) {
        return fail(ErrorCode::Unsupported,
                    compose("The file is in Latin-1, which lacks the character in line %1.",
                            std::count(file.text.begin(), unfit, '\n') + 1),
                    "Save it as UTF-8, or take that character out.");
    }
    QStringEncoder encoder(file.encoding);
    return QByteArray(encoder(file.hasBom ? QChar(QChar::ByteOrderMark) + file.text : file.text));
}

} // namespace

Result<TextFile> TextFile::read(const QString &path)
{
    if (const qint64 size = QFileInfo(path).size(); size > limits::textFileBytes) {
        return fail(ErrorCode::Unsupported,
                    compose("This file has %1 MiB, and the editor takes %2 at most.", size / limits::mebibyte,
                            byteLimit(limits::textFileBytes)));
    }
    ES_ASSIGN_OR_RETURN(const QByteArray bytes, readFile(path));
    const std::optional<QStringConverter::Encoding> marked = QStringConverter::encodingForData(bytes);
    TextFile file{{}, marked.value_or(QStringConverter::Utf8), marked.has_value()};
    file.text = QStringDecoder(file.encoding)(bytes);
    if (encoded(file) != bytes)
        file = {QString::fromLatin1(bytes), QStringConverter::Latin1};
    if (file.text.contains(QChar::Null))
        return fail(ErrorCode::Unsupported, "This file is binary, and cannot be edited as text.");
    // Laying out such a line takes the editor seconds.
    constexpr qsizetype longestLine = 200'000;
    for (const QStringView line : file.text.tokenize(file.lineEnd().back())) {
        if (line.size() > longestLine)
            return fail(ErrorCode::Unsupported,
                        compose("This file has a line of %1 characters, and the editor takes %2 at most.",
                                line.size(), longestLine));
    }
    return file;
}

Result<> TextFile::write(const QString &path) const
{
    const QFileInfo file(path);
    if (!QFileInfo(file.path()).isDir()) {
        return fail(ErrorCode::NotFound, "The file's folder has been moved or deleted.",
                    "Your changes are kept here. Restore the folder, or save a copy.", path);
    }
    const auto anyWriter = QFile::WriteOwner | QFile::WriteGroup | QFile::WriteOther;
    // The superuser can write a read-only file, but its owner did not mean it to change.
    if (file.exists() && (!file.isWritable() || !file.permissions().testAnyFlags(anyWriter))) {
        return fail(ErrorCode::PermissionDenied, "The file is read-only.",
                    "Your changes are kept here. Make the file writable, or save a copy.", path);
    }
    ES_ASSIGN_OR_RETURN(const QByteArray bytes, encoded(*this));
    return writeUsersFile(path, bytes).map_error([](Error error) {
        error.hint = "Your changes are kept here. Make room and save again, or save a copy elsewhere.";
        return error;
    });
}

QString TextFile::lineEnd() const
{
    const qsizetype both = text.count("\r\n");
    const qsizetype feeds = text.count('\n') - both;
    const qsizetype returns = text.count('\r') - both;
    return both > std::max(feeds, returns) ? "\r\n" : returns > feeds ? "\r" : "\n";
}

QString TextFile::formatCaption() const
{
    const QString end = lineEnd();
    return compose("%1%2, %3",
                   encoding == QStringConverter::Latin1 ? "Latin-1"
                                                        : QStringConverter::nameForEncoding(encoding),
                   hasBom ? " with BOM" : "",
                   end == "\n"   ? "LF"
                   : end == "\r" ? "CR"
                                 : "CRLF");
}

} // namespace es
