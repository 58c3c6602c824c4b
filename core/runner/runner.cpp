#include "runner.h"

#include "dockerrunner.h"
#include "nativerunner.h"
#include "projectrunner.h"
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
    const auto runInProcess = [&](SharedEnvironment environment) {
        return Owned<Runner>(new NativeRunner(std::move(environment), connection, parent));
    };
    if (target.kind == Target::Kind::Project) {
        return Project::open(target.location).and_then([&](const Project &project) -> Result<Owned<Runner>> {
            if (project.hasCode())
                return Owned<Runner>(ProjectRunner::create(project, options, connection, parent));
            return loadProject(project).map(runInProcess);
        });
    }
    if (target.kind == Target::Kind::Url)
        return Owned<Runner>(new UrlRunner(QUrl(target.location), connection, parent));
    if (target.kind == Target::Kind::Docker)
        return Owned<Runner>(new DockerRunner({target.location, options.variables}, connection, parent));
    if (target.kind == Target::Kind::Space)
        return Owned<Runner>(new SpaceRunner(target.location, options.hub, connection, parent));
    return loadNative(target, builtIns).map(runInProcess);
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
