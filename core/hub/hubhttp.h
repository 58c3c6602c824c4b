#pragma once

#include "hubanswer.h"

namespace es {

struct HubCall
{
    enum class Effect {
        /// The call changes nothing, so a cancel aborts it at once.
        None,
        /// The call is idempotent.
        Setting,
        /// The call is retried only after a 429, which shows that it was not carried out.
        Once,
    };

    /// Completes "The Hub did not ...".
    QString purpose;
    QByteArray method;
    QUrl url;
    QByteArray body = {};
    Effect effect = Effect::None;
    /// Sent in place of `body`.
    HttpCall::FilePart file = {};
    /// If empty, no Content-Type is set.
    QByteArray mediaType = "application/json";
    /// Even if true, the token goes only to the Hub's own origin.
    bool sendsToken = true;
    /// Lets the call run after a cancel, to find out what a cancelled call did.
    bool survivesCancel = false;
    /// Set to false for a stream, whose reader decides what to do when it breaks.
    bool retries = true;
    std::function<void(qint64 bytes)> sent = {};
    /// Receives a successful response's body in pieces. `isFirst` is true again on each retry.
    std::function<void(const QByteArray &piece, bool isFirst)> received = {};
};

/// Requests to the Hub and its storage, with bounded retries and redirects.
class HubHttp : public QObject
{
    Q_OBJECT

public:
    /// After a stop every call fails with ErrorCode::Cancelled. A call that is changing something has a few
    /// seconds to end, and then fails with an error that leavesOutcomeOpen().
    explicit HubHttp(HubAccess access, std::stop_token stop = {});

    const HubAccess &access() const { return m_access; }
    const std::stop_token &stopToken() const { return m_stop; }

    /// Succeeds only on a 2xx response.
    Task<HubAnswer> send(HubCall call);
    /// Like send(), but parses the response as JSON.
    Task<Json> ask(HubCall call);

signals:
    /// Reports a wait before a retry, or a warning from the Hub.
    void noted(const QString &line);

private:
    Task<HubAnswer> attempt(HubCall call);
    Task<HubAnswer> failAfterStop(HubCall call);
    HttpCall httpCallFor(const HubCall &call, bool hasLeftHub) const;

    const HubAccess m_access;
    const std::stop_token m_stop;
    HttpClient m_http{{}, this, HttpClient::Use::Transfers};
};

QByteArray jsonBody(const Json &value);

} // namespace es
