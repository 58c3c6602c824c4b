#include "regrade.h"

#include "targetfields.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/eval/evalrun.h"

namespace es {

Fields fieldsOf(RegradeRequest &request)
{
    return Fields{
               secretVariablesRule(request.secrets),
               textField("RUN", request.run, "A run's folder, its name, or latest").required(),
               textField("TARGET", request.targetName, "Where to play it; by default, where it was played"),
               textField("--name", request.name, "A name for the new run"),
               textField("-o,--output", request.outputFolder, "Store the new run in this folder")
                   .ofType("DIR")}
           + connectionFields(request);
}

Result<RunPlan> RegradeRequest::runPlan() const
{
    const QString library = RunHeader::libraryIn(dataFolder);
    ES_ASSIGN_OR_RETURN(const QString folder, RunHeader::find(run, library));
    if (EvalRun::isBeingPlayed(folder))
        return fail(ErrorCode::Unavailable, "The run is still being played.", "Wait for it, or cancel it.");
    ES_ASSIGN_OR_RETURN(const SharedRun original, EvalRun::open(folder));
    if (original->outcomes().empty())
        return fail(ErrorCode::InvalidInput, "The run has no episode to regrade.", {}, folder);
    const RunHeader &header = original->header();
    for (const QString &variable : header.variables.keys()) {
        if (!options.variables.contains(variable))
            return fail(
                ErrorCode::Usage,
                compose("The run was played with the variable %1, whose value is not stored.", variable),
                compose("Give it again with --env %1=VALUE, or in the run settings.", variable));
    }
    RunPlan plan{*this, header.settings};
    plan.name = !name.isEmpty() || header.name.isEmpty() ? name
                : header.isRegrade()                     ? header.name
                                                         : header.name + ", regraded";
    plan.folder = outputFolder.isEmpty() ? QString() : absolutePath(outputFolder);
    plan.library = library;
    plan.regraded = folder;
    ES_RETURN_IF_FAILED(targetName.isEmpty()
                            ? chooseTarget(plan, header.environment.target, namerOfRun(folder, library))
                            : chooseTarget(plan, targetName));
    return plan;
}

} // namespace es
