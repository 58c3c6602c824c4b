#pragma once

#include "repo.h"

#include <stop_token>

namespace es {

/// A file for the Hub or a build context. Reading one may take long, and never holds it in memory.
struct OutgoingFile
{
    static OutgoingFile written(const QString &path, const QByteArray &content);
    static OutgoingFile copied(const QString &path, const QString &source);

    /// Passes the content to `take` in pieces, until `take` returns false.
    Result<> read(const std::function<bool(const QByteArray &)> &take,
                  const std::stop_token &stop = {}) const;
    /// Computes a RemoteFile::digest. `gitId` is any id from the repository; its length selects the hash.
    Result<QString> digest(bool forLfs, const QString &gitId, const std::stop_token &stop = {}) const;
    bool equals(const RemoteFile &remote, const std::stop_token &stop = {}) const;
    /// Whether this file begins with the whole content of `remote`.
    bool startsWith(const RemoteFile &remote, const std::stop_token &stop = {}) const;
    /// Returns a prefix of each digest that the Hub may give this file, separated by spaces. See
    /// RemoteFile::isAmong().
    QString shortDigests(const std::stop_token &stop = {}) const;
    /// Whether the source file has been modified since copied().
    bool isStale() const;

    /// The path within the repository or the build context.
    QString path = {};
    /// The local file to read. Empty if `content` is used instead.
    QString source = {};
    QByteArray content = {};
    qint64 size = 0;
    qint64 modified = 0;
};

} // namespace es
