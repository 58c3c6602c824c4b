#pragma once

#include "contentscan.h"

#include "core/hub/outgoingfile.h"
#include "core/project/project.h"

/// The one scan that every file goes through before it leaves this machine or enters an image.
namespace es {

/// Judges by the file name alone, such as prod.env, id_rsa, credentials.json or *.pem.
bool looksLikeSecretFile(const QString &fileName);

/// Whether the name of a variable or build argument suggests a secret, as API_KEY and DB_PASSWORD do.
bool suggestsSecret(const QString &name);

/// Collects the credentials in this process's variables and in the .env files of `folder`, the Hub token, and
/// the secrets that the user has named.
KnownSecrets knownSecretsFor(const QString &folder, const QString &hubToken = {},
                             const Variables &named = {});

/// Fails if one of a Space's variables, which visitors can read, holds a token or one of the user's
/// credentials.
Result<> checkPublicVariables(const Variables &variables, const QString &folder = {});

/// Where a file holds a token, or may. The token itself is not kept.
struct Leak
{
    /// `path:line`, or `path` followed by the place in the archive.
    QString place() const;
    /// Returns a message such as "This holds a Hugging Face token."
    QString sentence() const;

    QString path;
    /// The line number, or 0 in a binary file.
    qint64 line = 0;
    /// The kind of token, such as "a Hugging Face token", or the reason why an archive cannot be searched.
    QString kind;
    /// The archive entry that holds the token.
    QString entry = {};
    bool isUnsearched = false;
};

/// Returns the first few leaks in a file of any size. Archives are searched too, including nested ones.
Result<std::vector<Leak>> findLeaks(const OutgoingFile &file, const KnownSecrets &known,
                                    const std::stop_token &stop = {});
/// Returns the leaks in all files whose paths are not in `allowed`.
Result<std::vector<Leak>> findLeaks(const std::vector<OutgoingFile> &files, const KnownSecrets &known,
                                    const QStringList &allowed, const std::stop_token &stop);

/// Fails unless `leaks` is empty.
Result<> refuseLeaks(const std::vector<Leak> &leaks);

} // namespace es
