#include "runner.h"

#include "core/client/remoteclient.h"

#include <QTimer>

namespace es {

void Runner::start()
{
    QTimer::singleShot(0, this, &Runner::ready);
}

void Runner::stop()
{
    QTimer::singleShot(0, this, &Runner::stopped);
}

Owned<EnvClient> Runner::createClient(QObject *parent) const
{
    return Owned<EnvClient>(new RemoteClient(url(), m_connection, parent));
}

} // namespace es
