#pragma once

#include "core/hub/outgoingfile.h"

namespace es {

/// By its name alone: prod.env, id_rsa, credentials.json, a .pem.
bool looksLikeSecretFile(const QString &fileName);

/// Where a file holds a token. The token itself is not kept.
struct Leak
{
    QString path;
    qint64 line = 0;
    /// "a Hugging Face token".
    QString kind;
};

/// What kind of token `text` holds, if any.
QString tokenKindIn(const QString &text);

/// The first few tokens in a text file of any size. `known` are values to look for too, each by its
/// description.
Result<std::vector<Leak>> findLeaks(const OutgoingFile &file, const QMap<QString, QString> &known,
                                    const std::stop_token &stop = {});

} // namespace es
