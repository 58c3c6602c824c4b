#pragma once

#include "core/base/limits.h"
#include "core/project/repoid.h"

#include <QProcessEnvironment>
#include <QUrl>

namespace es {

/// Where the Hub is, and who we are there.
struct HubAccess
{
    /// As huggingface_hub reads them: HF_ENDPOINT, HF_HUB_OFFLINE, and the token from HF_TOKEN,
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
    /// For a user who mayOnlyRead.
    Failure readOnlyFailure() const;

    /// Without a trailing slash.
    QString endpoint = "https://huggingface.co";
    QString token = {};
    /// For messages: "HF_TOKEN", a file's path, or "the sign-in".
    QString tokenSource = {};
    bool isOffline = false;
    /// How long the Hub may be silent.
    std::chrono::milliseconds timeout = limits::replyTime;
};

bool haveSameOrigin(const QUrl &left, const QUrl &right);

} // namespace es
