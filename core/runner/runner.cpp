#include "runner.h"

#include "dockerrunner.h"
#include "nativerunner.h"
#include "pluginrunner.h"
#include "pythonrunner.h"
#include "spacerunner.h"

#include "core/client/remoteclient.h"

namespace es {
namespace {

/// Somebody else runs the server.
class UrlRunner : public Runner
{
public:
    UrlRunner(QUrl url, const Connection &connection, QObject *parent)
        : Runner(connection, parent), m_url(std::move(url))
    {
    }

    QUrl url() const override { return m_url; }

private:
    QUrl m_url;
};

} // namespace

Result<Owned<Runner>> Runner::create(const Target &target, const BuiltIns &builtIns,
                                     const Connection &connection, const RunOptions &options, QObject *parent)
{
    if (const Result<Project> project =
            target.kind == Target::Kind::Project ? Project::open(target.location) : Project();
        project && project->hasCode()) {
        if (project->kind == Project::Kind::Cpp)
            return Owned<Runner>(new PluginRunner(project->folder, options, connection, parent));
        return Owned<Runner>(new PythonRunner(project->folder, options, connection, parent));
    }
    if (target.kind == Target::Kind::Url)
        return Owned<Runner>(new UrlRunner(QUrl(target.location), connection, parent));
    if (target.kind == Target::Kind::Docker)
        return Owned<Runner>(new DockerRunner({target.location, options.variables}, connection, parent));
    if (target.kind == Target::Kind::Space)
        return Owned<Runner>(new SpaceRunner(target.location, options.hub, connection, parent));
    return loadNative(target, builtIns).map([&](SharedEnvironment environment) {
        return Owned<Runner>(new NativeRunner(std::move(environment), connection, parent));
    });
}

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
