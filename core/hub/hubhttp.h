#pragma once

#include "hubanswer.h"

#include <QNetworkAccessManager>

namespace es {

struct HubCall
{
    /// Bytes, or else a part of a file, which is never held in memory.
    struct Body
    {
        QByteArray bytes = {};
        QString file = {};
        qint64 offset = 0;
        qint64 size = 0;
    };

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
    Body body = {};
    Effect effect = Effect::None;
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

/// Requests to the Hub and its storage, with bounded retries and redirects. No callback runs once this object
/// is destroyed or let go.
class HubHttp : public QObject
{
    Q_OBJECT

public:
    HubHttp(HubAccess access, QObject *parent);
    ~HubHttp() override;

    const HubAccess &access() const { return m_access; }

    /// Succeeds with a 2xx answer alone.
    void send(HubCall call, Callback<HubAnswer> done);
    /// The same, for an answer in JSON.
    void ask(HubCall call, Callback<Json> done);

    /// Fails all calls with ErrorCode::Cancelled, later ones too. One that is changing something has a few
    /// seconds to end, and after those fails with an error that leavesOutcomeOpen().
    void cancel();
    bool isCancelled() const { return m_isCancelled; }

signals:
    /// A wait before another attempt, or a warning from the Hub.
    void noted(const QString &line);
    void cancelled();

private:
    class Exchange;

    const HubAccess m_access;
    QNetworkAccessManager m_network{this};
    bool m_isCancelled = false;
};

HubCall::Body jsonBody(const Json &value);

} // namespace es
