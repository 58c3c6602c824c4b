#pragma once

#include "hubanswer.h"

namespace es {

struct HubCall
{
    enum class Effect {
        /// Nobody would notice it, so a cancel cuts it short.
        None,
        /// Doing it twice is the same as once.
        Setting,
        /// Sent again only after a 429, which shows that it was not done.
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
    /// Empty for none.
    QByteArray mediaType = "application/json";
    /// Even so, the token goes only to the Hub's own origin.
    bool sendsToken = true;
    /// For finding out what a cancelled call did.
    bool survivesCancel = false;
    /// For a stream, whose reader decides what to do when it breaks.
    bool retries = true;
    std::function<void(qint64 bytes)> sent = {};
    /// Takes a successful answer's body in pieces. `isFirst` comes again with each attempt.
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

    /// Succeeds with a 2xx answer alone.
    Task<HubAnswer> send(HubCall call);
    /// As send(), for an answer in JSON.
    Task<Json> ask(HubCall call);

signals:
    /// A wait before another attempt, or a warning from the Hub.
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
