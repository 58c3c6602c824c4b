#pragma once

#include "envclient.h"
#include "httpclient.h"
#include "socketlink.h"

namespace es {

/// Plays a server at a URL: over /ws if it is OpenEnv's, and over HTTP if it was written by hand.
class RemoteClient : public EnvClient
{
public:
    /// `url` is the server's http or https root.
    explicit RemoteClient(QUrl url, const Connection &connection = {}, QObject *parent = nullptr);

    void open(Callback<Description> done) override;
    void askForDrawings() override { m_socket.askForDrawings(); }
    /// Like open(), but skips discovery and uses the description that an earlier client got.
    void openKnown(Description description, Callback<Description> done);

protected:
    void transmit(const Request &request) override;
    void hangUp() override;
    void noteReset(const Json &arguments, const Json &result) override;

private:
    enum class Stage { Closed, Discovering, Probing, Open };

    QUrl route(const QString &path) const;
    /// Reads the documents that the server publishes about itself.
    Task<> discover();
    void chooseTransport();
    void onSocketOpened();
    void onSocketMessage(const QString &message);
    void goWithoutSocket(const Error &reason);
    void finishOpening(const Result<Description> &result);
    void sendOverHttp(const Request &request);

    const QUrl m_url;
    const Connection m_connection;
    HttpClient m_http;
    SocketLink m_socket{this};
    Stage m_stage = Stage::Closed;
    Callback<Description> m_opened;

    Description m_description;
    Json m_openApi;
    /// Set if the server can be played over HTTP.
    std::optional<Description> m_plain;
    /// The first answer that came from something in front of the server, such as a sign-in page.
    std::optional<Error> m_obstacle;
    Json m_session;
    TaskSlot m_discovery{this};
};

} // namespace es
