#pragma once

#include "apphost.h"

#include "core/base/childprocess.h"
#include "core/server/server.h"

namespace es {

/// The Python program that runs a project, and the server in front of it: see resources/launcher. The program
/// and all its children end when this object is destroyed, or when this process ends for any reason.
class Launcher : public ChildProcess
{
    Q_OBJECT

public:
    struct Settings
    {
        bool operator==(const Settings &) const = default;

        int workers = 1;
        /// Keeps the project's libraries loaded between starts.
        bool keepsWarm = false;
        /// Starts a hosted worker again when it dies, instead of reporting a failure.
        bool revives = false;
    };
    struct Serving
    {
        AppHost::App app;
        ServerOptions options;
        /// Falls back to any free port if the port in `options` is in use.
        bool takesAnyPort = false;
    };

    /// Writes the program into the cache if it is not there, and gives the folder that Python is to run.
    static Result<QString> unpack();
    /// The sentence that says why the app of a `ready` event runs on uvicorn. Empty if it is hosted.
    static QString obstacleIn(const Json &event);

    Launcher(const Command &command, Settings settings, Serving serving, QObject *parent);

    void order(const Json &order);
    /// Frees the port at once, and lets the workers close their environments.
    void close();

    const Settings &settings() const { return m_settings; }
    /// Null before the event `listening`, and after close().
    Server *server() const { return m_server.get(); }

signals:
    void reported(const es::Json &event);
    /// The port cannot be had.
    void refused(const es::Error &error);

private:
    void hear(const Json &event);
    Result<> serve(const Json &listening);

    const Settings m_settings;
    const Serving m_serving;
    const QByteArray m_key = QByteArray::fromStdString(newId());
    bool m_isClosed = false;
    std::shared_ptr<AppHost> m_host;
    std::unique_ptr<Server> m_server;
};

} // namespace es
