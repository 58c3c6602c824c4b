#pragma once

#include "hubaccess.h"

#include "core/client/httpclient.h"

namespace es {

struct HubAnswer : HttpAnswer
{
    Result<Json> parsedBody() const { return parseJson(std::string_view(body.constData(), body.size())); }
    /// The server's own error message.
    QString complaint() const;
    /// How long a 429 or 503 asks us to wait.
    std::optional<std::chrono::seconds> requestedWait() const;
    /// The URL of a list's next page. Empty on the last page.
    QUrl nextPage() const;

    /// Why the Hub would not `purpose`, such as "create the Space a/b", and what to do. NotFound also stands
    /// for a private repository, Mismatch for a conflict, and Unavailable for a fault of the server.
    Error failure(const QString &purpose, const HubAccess &access) const;
};

/// Whether the request may have been carried out in spite of this error.
bool leavesOutcomeOpen(const Error &error);

} // namespace es
