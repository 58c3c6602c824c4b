#include "outgoingfile.h"

#include "core/base/limits.h"
#include "core/base/text.h"

#include <QCryptographicHash>
#include <QDateTime>
#include <QFileInfo>

namespace es {

constexpr qsizetype sha256Digits = 64;

OutgoingFile OutgoingFile::written(const QString &path, const QByteArray &content)
{
    return {path, {}, content, content.size()};
}

OutgoingFile OutgoingFile::copied(const QString &path, const QString &source)
{
    const QFileInfo info(source);
    return {path, source, {}, info.size(), info.lastModified().toMSecsSinceEpoch()};
}

Result<> OutgoingFile::read(const std::function<bool(const QByteArray &)> &take,
                            const std::stop_token &stop) const
{
    if (source.isEmpty()) {
        take(content);
        return {};
    }
    // A multiple of three, so that the pieces can be put into base64 one by one.
    constexpr qint64 pieceBytes = 768 * limits::kibibyte;
    QFile file(source);
    bool wantsMore = file.open(QIODevice::ReadOnly);
    while (wantsMore && !stop.stop_requested()) {
        const QByteArray piece = file.read(std::min(pieceBytes, size + 1));
        wantsMore = !piece.isEmpty() && take(piece);
    }
    if (stop.stop_requested())
        return cancelled();
    if (file.error() != QFile::NoError)
        return fail(ErrorCode::Io, compose("The file cannot be read: %1.", file.errorString()), {}, source);
    return {};
}

Result<QString> OutgoingFile::digest(bool forLfs, const QString &gitId, const std::stop_token &stop) const
{
    QCryptographicHash hash(forLfs || gitId.size() == sha256Digits ? QCryptographicHash::Sha256
                                                                   : QCryptographicHash::Sha1);
    if (!forLfs)
        hash.addData("blob " + QByteArray::number(size) + '\0');
    qint64 left = size;
    const auto add = [&](const QByteArray &piece) {
        hash.addData(QByteArrayView(piece).first(std::min<qint64>(left, piece.size())));
        return (left -= piece.size()) > 0;
    };
    return read(add, stop).map([&] { return QString::fromLatin1(hash.result().toHex()); });
}

bool OutgoingFile::equals(const RemoteFile &remote, const std::stop_token &stop) const
{
    return size == remote.size && startsWith(remote, stop);
}

bool OutgoingFile::startsWith(const RemoteFile &remote, const std::stop_token &stop) const
{
    OutgoingFile start = *this;
    start.size = remote.size;
    return remote.size >= 0 && remote.size <= size
           && start.digest(remote.isInLfs, remote.digest, stop) == remote.digest;
}

QString OutgoingFile::shortDigests(const std::stop_token &stop) const
{
    constexpr qint64 largestOutsideLfs = 10 * limits::mebibyte;
    QStringList digests;
    const auto add = [&](bool forLfs, const QString &gitId) {
        digests.append(digest(forLfs, gitId, stop).value_or(QString()).left(RemoteFile::shortDigestSize));
    };
    add(true, {});
    if (size <= largestOutsideLfs) {
        add(false, {});
        add(false, QString(sha256Digits, '0'));
    }
    return digests.join(' ');
}

bool OutgoingFile::isStale() const
{
    const OutgoingFile now = source.isEmpty() ? *this : copied(path, source);
    return now.size != size || now.modified != modified;
}

} // namespace es
