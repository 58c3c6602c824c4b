#pragma once

#include "runner.h"

#include "core/client/httpclient.h"

#include <QElapsedTimer>

namespace es {

class HubClient;
struct SpaceInfo;

/// Reaches the app of a Space on the Hub, waking it if it sleeps.
class SpaceRunner : public Runner
{
public:
    SpaceRunner(QString spaceId, const HubAccess &access, const Connection &connection, QObject *parent);

    void start() override;
    void stop() override;
    QUrl url() const override { return m_url; }

private:
    void visit(const SpaceInfo &info);
    void tryAgain(const QString &stage);

    const QString m_spaceId;
    HubClient *m_hub;
    Owned<HttpClient> m_http;
    QUrl m_url;
    QString m_stage;
    QElapsedTimer m_waited;
};

} // namespace es
