#include "hubanswer.h"

#include "space.h"

#include "core/base/text.h"

#include <QRegularExpression>

namespace es {

QString HubAnswer::complaint() const
{
    static const QRegularExpression caption("<(?:title|Message)>([^<]+)",
                                            QRegularExpression::CaseInsensitiveOption);
    const Json parsed = parsedBody().value_or(nullptr);
    QStringList parts;
    for (const Json &entry : member(parsed, "errors"))
        parts.append(textOf(member(entry, "message")));
    // Where there is a list, this only sums it up.
    if (parts.isEmpty())
        std::ranges::transform(member(parsed, "error"), std::back_inserter(parts), textOf);
    parts.append(textOf(member(parsed, "error_description")));
    parts.removeAll(QString());
    parts.removeDuplicates();
    const QString start = QString::fromUtf8(body.left(4096)).trimmed();
    const QString said = !parts.isEmpty()                      ? parts.join(' ')
                         : headers.contains("x-error-message") ? QString::fromUtf8(headers["x-error-message"])
                         : start.startsWith('<')               ? caption.match(start).captured(1)
                                                               : start;
    return shortened(said.simplified(), 600);
}

std::optional<std::chrono::seconds> HubAnswer::requestedWait() const
{
    static const QRegularExpression exhausted(R"(;\s*r\s*=\s*0\s*;\s*t\s*=\s*(\d+))");
    const QRegularExpressionMatch window = exhausted.match(QString::fromLatin1(headers.value("ratelimit")));
    bool isNumber = false;
    const int seconds = window.hasMatch() ? window.captured(1).toInt(&isNumber)
                                          : headers.value("retry-after").toInt(&isNumber);
    // The server rounds down.
    return isNumber && seconds >= 0 ? std::optional(std::chrono::seconds(seconds + 1LL)) : std::nullopt;
}

QUrl HubAnswer::nextPage() const
{
    static const QRegularExpression link(R"(<([^>]+)>\s*;\s*rel="?next\b)");
    const QString next = link.match(QString::fromLatin1(headers.value("link"))).captured(1);
    return next.isEmpty() ? QUrl() : url.resolved(QUrl::fromEncoded(next.toLatin1()));
}

Error HubAnswer::failure(const QString &purpose, const HubAccess &access) const
{
    QString said = complaint();
    if (!access.token.isEmpty())
        said.replace(access.token, "••••");
    const bool isFromHub = access.isHub(url);
    const auto error = [&](ErrorCode code, const QString &hint) {
        return Error{code,
                     compose("%1 did not %2 (status %3)%4", isFromHub ? QString("The Hub") : url.host(),
                             purpose, status, said.isEmpty() ? QString(".") : ": " + said),
                     hint};
    };
    const QString tokens = access.tokensPage().toString();
    if (status == 429) {
        return error(
            ErrorCode::Refused,
            compose("Too many requests were made. Try again in %1.",
                    counted(requestedWait().value_or(std::chrono::minutes(4)).count() / 60 + 1, "minute")));
    }
    if (status >= 500 || status == 408) {
        const QString request =
            QString::fromLatin1(headers.value("x-request-id", headers.value("x-amzn-trace-id")));
        return error(ErrorCode::Unavailable,
                     "The fault is the server's. Try again later."
                         + (request.isEmpty()
                                ? request
                                : compose(" Its support will ask for the request id, %1.", request)));
    }
    if (!isFromHub)
        return error(ErrorCode::Failed,
                     "The Hub redirected the request there. Try again, for a new address.");

    // The first one counts, since a file's path may hold either word.
    static const QRegularExpression repoRoute("/(space|dataset)s/");
    const QRegularExpressionMatch route = repoRoute.match(url.path());
    const bool isDataset = route.captured(1) == "dataset";
    const QString noun = Repo{isDataset ? Repo::Kind::Dataset : Repo::Kind::Space}.noun();

    // So as not to give private names away, the Hub answers 401 for a repository that it will not show.
    const bool hidesRepository = status == 401 && !said.contains("Invalid credentials")
                                 && (headers.value("x-error-code") == "RepoNotFound" || route.hasMatch());
    if (status == 404 || hidesRepository) {
        return error(ErrorCode::NotFound,
                     compose(access.token.isEmpty()
                                 ? "Check the name. For a private %1, sign in or set HF_TOKEN."
                                 : "Check the name, and that your token may use this %1.",
                             noun));
    }
    switch (status) {
    case 401:
        return error(ErrorCode::PermissionDenied,
                     access.token.isEmpty()
                         ? access.requireToken().error().hint
                         : compose("The token from %1 is wrong or has expired. Make a new one at %2.",
                                   access.tokenSource, tokens));
    case 402:
        return error(ErrorCode::PermissionDenied,
                     compose(isDataset
                                 ? "The owner's plan does not cover this: see %1."
                                 : "A Docker Space needs a PRO, Team or Enterprise plan, and paid hardware "
                                   "needs billing: see %1. Or choose an organisation that has them, or ship "
                                   "to a registry.",
                             access.url("/settings/billing").toString()));
    case 403:
        return error(ErrorCode::PermissionDenied,
                     compose("Check the owner's name, and that your token may write there: %1.%2", tokens,
                             isDataset ? "" : " For somebody else's Space, open a pull request or fork it."));
    case 409:
    case 412:
        return error(ErrorCode::Mismatch, {});
    default:
        return error(ErrorCode::InvalidInput, said.contains("flavor") || said.contains("hardware")
                                                  ? "Known hardware: " + knownHardware().join(", ")
                                                  : QString());
    }
}

bool leavesOutcomeOpen(const Error &error)
{
    return error.code == ErrorCode::Unavailable || error.code == ErrorCode::Disconnected
           || error.code == ErrorCode::TimedOut;
}

} // namespace es
