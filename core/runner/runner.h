#pragma once

#include "secretanswers.h"

#include "core/base/owned.h"
#include "core/client/connection.h"
#include "core/client/envclient.h"
#include "core/hub/hubaccess.h"
#include "core/project/nativeloader.h"
#include "core/server/serveroptions.h"

#include <QUrl>

namespace es {

class PrivateCopy;

/// For a Python or C++ project. A container gets the variables too.
struct RunOptions
{
    /// An interpreter to use as it is. Empty makes an environment for the project.
    QString python = {};
    /// Over the manifest's. They may be secret.
    Variables variables = {};
    ServerOptions server = {.port = 0};
    /// If that port is in use.
    bool takesAnyPort = false;
    /// Keeps the project's libraries loaded.
    bool expectsRestarts = false;
    /// Otherwise a flood of output is cut short.
    bool keepsAllOutput = true;
    /// For a Space.
    HubAccess hub = {};
    /// Gives a Python project's server /ready, /metrics and the log, as ours always has.
    bool isOperated = false;
    /// Given for this run, over those that are remembered.
    SecretAnswers secretAnswers = {};
    /// Even a program's actions are played in the project's own folder.
    bool isInPlace = false;
    /// A built-in, level or plugin is served on `server`, for clients that need an address.
    bool needsUrl = false;
    /// A built-in, level or plugin runs in envhost, as its image would, and not in this process.
    bool usesEnvhost = false;
    /// Where a container's server listens, and who runs it. By default the image tells.
    int containerPort = 0;
    QString containerUser = {};
    /// Set by setUpRun(). Null runs the code in the project's own folder.
    std::shared_ptr<PrivateCopy> copy = {};
};

/// Starts one kind of target, and owns whatever it had to start for that. Destroying a runner stops it too,
/// only without a way to wait. RunningTarget is its only user.
class Runner : public QObject
{
    Q_OBJECT

public:
    /// Leads to ready() or failed(), from the event loop.
    virtual void start();
    /// Leads to stopped(), from the event loop, whatever came before.
    virtual void stop();

    /// These two need ready(). The URL is empty if the environment is not served.
    virtual Owned<EnvClient> createClient(QObject *parent) const;
    virtual QUrl url() const = 0;
    const Connection &connection() const { return m_connection; }
    /// Of the process that the environment runs in or below. 0 unless that is a child of ours.
    virtual qint64 processId() const { return 0; }

signals:
    void ready();
    /// May also follow ready(), if the environment goes away.
    void failed(const es::Error &error);
    void stopped();
    void logged(const QString &line);

protected:
    Runner(Connection connection, QObject *parent) : QObject(parent), m_connection(std::move(connection)) {}

    void setConnection(const Connection &connection) { m_connection = connection; }

private:
    Connection m_connection;
};

} // namespace es
