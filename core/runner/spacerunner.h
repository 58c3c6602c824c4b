#pragma once

#include "runner.h"

#include "core/base/task.h"

namespace es {

/// Reaches the app of a Space on the Hub, waking it if it sleeps.
class SpaceRunner : public Runner
{
public:
    SpaceRunner(QString spaceId, HubAccess access, const Connection &connection, QObject *parent);

    void start() override;
    void stop() override;
    QUrl url() const override { return m_url; }

private:
    Task<> wake();

    const QString m_spaceId;
    const HubAccess m_access;
    QUrl m_url;
    TaskSlot m_waking{this};
};

} // namespace es
