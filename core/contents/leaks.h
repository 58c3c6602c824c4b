#pragma once

#include "contentscan.h"

#include "core/hub/outgoingfile.h"
#include "core/project/project.h"

/// The one scan that every file goes through before it leaves this machine or enters an image.
namespace es {

/// By its name alone: prod.env, id_rsa, credentials.json, a .pem.
bool looksLikeSecretFile(const QString &fileName);

/// Of a variable or a build argument: API_KEY, DB_PASSWORD.
bool suggestsSecret(const QString &name);

/// The credentials of our own variables and of the .env files of `folder`, the Hub's token, and the secrets
/// that the user has named.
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
    /// "This holds a Hugging Face token."
    QString sentence() const;

    QString path;
    /// 0 in a binary file.
    qint64 line = 0;
    /// "a Hugging Face token", or for an archive that cannot be searched, why not.
    QString kind;
    /// The entry of the archive that holds it.
    QString entry = {};
    bool isUnsearched = false;
};

/// The first few in a file of any size, and in the archives that it is or holds.
Result<std::vector<Leak>> findLeaks(const OutgoingFile &file, const KnownSecrets &known,
                                    const std::stop_token &stop = {});
/// Those of all files whose paths are not `allowed`.
Result<std::vector<Leak>> findLeaks(const std::vector<OutgoingFile> &files, const KnownSecrets &known,
                                    const QStringList &allowed, const std::stop_token &stop);

/// Fails if there is one.
Result<> refuseLeaks(const std::vector<Leak> &leaks);

} // namespace es
