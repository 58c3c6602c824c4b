#pragma once

#include "core/base/limits.h"
#include "core/project/repoid.h"

#include <QProcessEnvironment>
#include <QUrl>

namespace es {

/// The Hub's address and the user's token.
struct HubAccess
{
    /// Reads the settings as huggingface_hub does: HF_ENDPOINT, HF_HUB_OFFLINE, and the token from HF_TOKEN,
    /// HUGGING_FACE_HUB_TOKEN or the file that "hf auth login" writes.
    static HubAccess
    fromVariables(const QProcessEnvironment &variables = QProcessEnvironment::systemEnvironment());

    /// `path` begins with a slash, and is percent-encoded already.
    QUrl url(const QString &path) const;
    QUrl pageOf(const Repo &repo) const { return url(repo.path()); }
    QUrl tokensPage() const { return url("/settings/tokens"); }
    bool isHub(const QUrl &other) const;

    /// Fails if no request can be made.
    Result<> checkUsable() const;
    Result<> requireToken() const;
    /// The error for a user whose token is read-only (HubUser::mayOnlyRead).
    Failure readOnlyFailure() const;

    /// The Hub's URL, without a trailing slash.
    QString endpoint = "https://huggingface.co";
    QString token = {};
    /// Where the token came from, for messages: "HF_TOKEN", a file's path, or "the sign-in".
    QString tokenSource = {};
    bool isOffline = false;
    /// How long the Hub may send nothing before a request times out.
    std::chrono::milliseconds timeout = limits::replyTime;
};

bool haveSameOrigin(const QUrl &left, const QUrl &right);

} // namespace es
