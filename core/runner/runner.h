#pragma once

#include "core/base/owned.h"
#include "core/client/connection.h"
#include "core/client/envclient.h"
#include "core/project/nativeloader.h"

#include <QUrl>

namespace es {

/// Turns a target into something that can be played, and owns whatever it had to start for that.
/// Destroying a runner stops it too, only without a way to wait.
class Runner : public QObject
{
    Q_OBJECT

public:
    /// Fails at once if a native target cannot be loaded.
    static Result<Owned<Runner>> create(const Target &target, const BuiltIns &builtIns,
                                        const Connection &connection, QObject *parent);

    /// Leads to ready() or failed(), from the event loop.
    virtual void start();
    /// Leads to stopped(), from the event loop, whatever came before.
    virtual void stop();

    /// These two need ready(). The URL is empty if the environment is not served.
    virtual Owned<EnvClient> createClient(QObject *parent) const;
    virtual QUrl url() const = 0;

signals:
    void ready();
    /// May also follow ready(), if the environment goes away.
    void failed(const es::Error &error);
    void stopped();
    void logged(const QString &line);

protected:
    Runner(Connection connection, QObject *parent) : QObject(parent), m_connection(std::move(connection)) {}

    const Connection &connection() const { return m_connection; }

private:
    const Connection m_connection;
};

} // namespace es
