#include "projectpython.h"

#include "core/base/files.h"
#include "core/runner/pythonrunner.h"

namespace es {

Result<ProjectPython> ProjectPython::of(OpenTarget &openTarget)
{
    const std::optional<Project> &project = openTarget.project();
    if (!project || project->kind != Project::Kind::Python)
        return fail(ErrorCode::Unsupported, "This needs a Python project.");
    if (openTarget.status() == OpenTarget::Status::Untrusted)
        return fail(ErrorCode::PermissionDenied, "Trust the project first.");
    ProjectPython python;
    if (const QString chosen = openTarget.host().pythonFor(project->folder); !chosen.isEmpty()) {
        ES_ASSIGN_OR_RETURN(python.interpreter, findInterpreter(chosen));
    } else {
        InstallPlan packages;
        packages.folder = InstallPlan::folderFor(project->folder);
        python.interpreter = packages.python();
        python.installed = readFile(packages.stampPath()).value_or(QByteArray());
        if (python.installed.isEmpty())
            return fail(ErrorCode::Unavailable, "The project's packages are not installed yet.");
    }
    // A project that has no app yet can still be edited.
    python.plan = LaunchPlan::make(*project, Pyproject::read(project->folder).value_or(Pyproject()))
                      .value_or(LaunchPlan().movedTo(project->folder));
    return python;
}

bool isPythonFile(const QString &path)
{
    return path.endsWith(".py", Qt::CaseInsensitive) || path.endsWith(".pyi", Qt::CaseInsensitive);
}

} // namespace es
