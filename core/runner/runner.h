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
class Server;

/// Options for running a target. Most are for Python and C++ projects; a container gets `variables` too.
struct RunOptions
{
    /// An interpreter to use as it is. If empty, a virtual environment is created for the project.
    QString python = {};
    /// These override the manifest's variables. They may be secret.
    Variables variables = {};
    ServerOptions server = {.port = 0};
    /// Falls back to any free port if the port in `server` is in use.
    bool takesAnyPort = false;
    /// Keeps the project's libraries loaded between restarts.
    bool expectsRestarts = false;
    /// If false, a flood of output is truncated.
    bool keepsAllOutput = true;
    /// Used when the target is a Space.
    HubAccess hub = {};
    /// Whose sessions a Python project's server has.
    enum class Audience {
        /// Only this program's.
        Own,
        /// Also those of trainers, which the studio can watch.
        Watched,
        /// Those of trainers, with nobody at hand. A worker that dies is started again.
        Unattended,
    };
    Audience audience = Audience::Own;
    /// The worker processes of a Python project. By default the manifest decides, up to `mostWorkers`.
    std::optional<int> workers = {};
    int mostWorkers = 1;
    /// Answers for this run, which override the remembered ones.
    SecretAnswers secretAnswers = {};
    /// Runs in the project's own folder, not a private copy, even if a program chooses the actions.
    bool isInPlace = false;
    /// A built-in, level or plugin is served on `server`, for clients that need an address.
    bool needsUrl = false;
    /// A built-in, level or plugin runs in envhost, as its image would, and not in this process.
    bool usesEnvhost = false;
    /// The port and user of a container's server. By default both come from the image.
    int containerPort = 0;
    QString containerUser = {};
    struct Debugger
    {
        /// The Python environment that has debugpy.
        QString environment;
        quint16 port = 0;
        /// debugpy listens on the port for an editor. Otherwise it connects there when it is asked to.
        bool listens = false;
    };
    /// For a Python project, which then needs a single worker.
    std::optional<Debugger> debugger = {};
    /// Set by setUpRun(). Null runs the code in the project's own folder.
    std::shared_ptr<PrivateCopy> copy = {};
};

/// Starts one kind of target, and owns whatever it starts. Destroying a runner also stops it, but gives no
/// way to wait for the stop. RunningTarget is its only user.
class Runner : public QObject
{
    Q_OBJECT

public:
    /// Emits ready() or failed() later, from the event loop.
    virtual void start();
    /// Emits stopped() later, from the event loop, whatever state the runner is in.
    virtual void stop();

    /// These two need ready(). The URL is empty if the environment is not served.
    virtual Owned<EnvClient> createClient(QObject *parent) const;
    virtual QUrl url() const = 0;
    /// The URL at which a Python app answers on uvicorn alone, as it does when shipped. Otherwise url().
    virtual QUrl shippedUrl() const { return url(); }
    /// Null unless the server runs in this process.
    virtual Server *server() const { return nullptr; }
    const Connection &connection() const { return m_connection; }
    /// The id of the environment's process or an ancestor of it. 0 unless that is a child of this process.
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
