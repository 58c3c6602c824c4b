#pragma once

#include "hubaccess.h"

#include "core/base/json.h"

#include <QHash>

namespace es {

struct HubAnswer
{
    bool succeeded() const { return status / 100 == 2; }
    Result<Json> json() const { return parseJson(std::string_view(body.constData(), body.size())); }
    /// The server's own words for a failure.
    QString complaint() const;
    /// How long a 429 or 503 asks us to wait.
    std::optional<std::chrono::seconds> requestedWait() const;
    /// Empty on a list's last page.
    QUrl nextPage() const;

    /// Why the Hub would not `purpose`, such as "create the Space a/b", and what to do. NotFound also stands
    /// for a private repository, Mismatch for a conflict, and Unavailable for a fault of the server.
    Error failure(const QString &purpose, const HubAccess &access) const;

    QUrl url;
    int status = 0;
    /// By lower-case name.
    QHash<QByteArray, QByteArray> headers = {};
    QByteArray body = {};
};

/// The request may have been carried out in spite of this error.
bool leavesOutcomeOpen(const Error &error);

} // namespace es
