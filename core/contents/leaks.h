#pragma once

#include "core/hub/outgoingfile.h"
#include "core/project/project.h"

namespace es {

/// By its name alone: prod.env, id_rsa, credentials.json, a .pem.
bool looksLikeSecretFile(const QString &fileName);

/// Of a variable or a build argument: API_KEY, DB_PASSWORD.
bool suggestsSecret(const QString &name);

/// Fails if one of a Space's variables, which visitors can read, holds a token.
Result<> checkPublicVariables(const Variables &variables);

/// Where a file holds a token. The token itself is not kept.
struct Leak
{
    /// `path:line`.
    QString place() const;

    QString path;
    /// 0 in a binary file.
    qint64 line = 0;
    /// "a Hugging Face token".
    QString kind;
};

/// What kind of token `text` holds, if any.
QString tokenKindIn(const QString &text);

/// The first few tokens in a file of any size. `known` are values to look for too, each by its description.
/// A binary file is searched only for those and for the Hub's tokens.
Result<std::vector<Leak>> findLeaks(const OutgoingFile &file, const QMap<QString, QString> &known,
                                    const std::stop_token &stop = {});

} // namespace es
