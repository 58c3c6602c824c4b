#include "pythontool.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/runner/installjob.h"

#include <QFileInfo>

namespace es {

Task<QString> environmentWith(PythonTool tool, std::function<void(const QString &)> installing)
{
    if (const QString chosen = qEnvironmentVariable("ENVSTUDIO_TOOLS"); !chosen.isEmpty()) {
        if (!QFileInfo::exists(absolutePath(chosen) + "/bin/" + tool.name))
            co_return fail(ErrorCode::NotFound,
                           compose("ENVSTUDIO_TOOLS names %1, which has no %2.", chosen, tool.name),
                           compose("Install %1==%2 there, or unset the variable.", tool.name, tool.version));
        co_return absolutePath(chosen);
    }
    const QStringList packages{compose("%1==%2", tool.name, tool.version)};
    const InstallPlan plan =
        InstallPlan::ofTool(tool.name, compose("%1-%2", tool.name, tool.version), packages, ">=3.10");
    if (!plan.isDone()) {
        installing(compose("Installing %1", tool.name));
        InstallJob job(plan, nullptr);
        ES_AWAIT(Result<> installed, job.runToEnd({}));
        if (!installed) {
            installed.error().hint =
                "Check the network, or set ENVSTUDIO_TOOLS to a virtual environment that has " + packages[0];
            co_return Failure(installed.error());
        }
    }
    co_return plan.folder + "/venv";
}

} // namespace es
