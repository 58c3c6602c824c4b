#pragma once

#include "repo.h"

#include <stop_token>

namespace es {

/// A file for the Hub or a build context. Reading one may take long, and never holds it in memory.
struct OutgoingFile
{
    static OutgoingFile written(const QString &path, const QByteArray &content);
    static OutgoingFile copied(const QString &path, const QString &source);

    /// Gives the content in pieces, until `take` returns false.
    Result<> read(const std::function<bool(const QByteArray &)> &take,
                  const std::stop_token &stop = {}) const;
    /// As RemoteFile has it. `gitId` is any id from the repository, whose length tells the kind of hash.
    Result<QString> digest(bool forLfs, const QString &gitId, const std::stop_token &stop = {}) const;
    bool equals(const RemoteFile &remote, const std::stop_token &stop = {}) const;
    /// It has all of that file's content, and perhaps more after it.
    bool startsWith(const RemoteFile &remote, const std::stop_token &stop = {}) const;
    /// The start of each digest that the Hub may give it, with spaces between them. See
    /// RemoteFile::isAmong().
    QString shortDigests(const std::stop_token &stop = {}) const;
    /// The source has been written to since copied().
    bool isStale() const;

    /// In the repository or the context.
    QString path = {};
    /// Empty if it is made from `content`.
    QString source = {};
    QByteArray content = {};
    qint64 size = 0;
    qint64 modified = 0;
};

} // namespace es
