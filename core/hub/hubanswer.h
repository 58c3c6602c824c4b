#pragma once

#include "hubaccess.h"

#include "core/client/httpclient.h"

#include <QHash>

namespace es {

struct HubAnswer : HttpAnswer
{
    Result<Json> parsedBody() const { return parseJson(std::string_view(body.constData(), body.size())); }
    /// The server's own words for a failure.
    QString complaint() const;
    /// How long a 429 or 503 asks us to wait.
    std::optional<std::chrono::seconds> requestedWait() const;
    /// Empty on a list's last page.
    QUrl nextPage() const;

    /// Why the Hub would not `purpose`, such as "create the Space a/b", and what to do. NotFound also stands
    /// for a private repository, Mismatch for a conflict, and Unavailable for a fault of the server.
    Error failure(const QString &purpose, const HubAccess &access) const;
};

/// The request may have been carried out in spite of this error.
bool leavesOutcomeOpen(const Error &error);

} // namespace es
