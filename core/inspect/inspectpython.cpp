#include "inspectpython.h"

#include "core/base/text.h"
#include "core/base/userfolders.h"

namespace es::inspectpython {

InstallPlan plan(const QStringList &packages)
{
    const QString uv = InstallPlan::findUv();
    InstallPlan plan;
    plan.folder = cacheFolder(compose("inspect-%1", version));
    const QString venv = plan.folder + "/venv";
    // In its own folder, where no project's settings or modules are found.
    const auto command = [&](const QString &program, const QStringList &arguments) {
        Command made{program, arguments, {}, plan.folder, InheritedCredentials::OfPackageSources};
        made.variables.insert("NO_COLOR", "1");
        return made;
    };

    const QStringList wanted = QStringList{compose("inspect-ai==%1", version), "websockets>=15"} + packages;
    const Command install =
        uv.isEmpty() ? command(plan.python(), QStringList{"-m", "pip", "install",
                                                          "--disable-pip-version-check", "--no-input"}
                                                  + wanted)
                     : command(uv, QStringList{"pip", "install", "--python", plan.python()} + wanted);
    // A stamp that goes on with a provider's packages still counts for Inspect itself.
    plan.fingerprint = wanted.join(' ').toUtf8() + ' ';
    if (!packages.isEmpty()) {
        plan.steps = {{"Installing " + packages.join(", "), {install}}};
        return plan;
    }
    // What is there stays, since a run may be using it while an install that was cancelled is made good.
    const Command create =
        uv.isEmpty() ? command("python3", {"-m", "venv", venv})
                     : command(uv, {"venv", "--allow-existing", "--no-project", "--python", ">=3.11", venv});
    plan.steps = {{"Making a Python environment for Inspect", {create}}, {"Installing Inspect", {install}}};
    return plan;
}

bool areProviderPackages(const QStringList &packages)
{
    static const QStringList known{"accelerate",
                                   "anthropic",
                                   "azure-ai-inference",
                                   "google-genai",
                                   "groq",
                                   "mistralai",
                                   "nnterp",
                                   "openai",
                                   "sglang",
                                   "torch",
                                   "transformer_lens",
                                   "transformers",
                                   "vllm",
                                   "xai_sdk"};
    return !packages.isEmpty()
           && std::ranges::all_of(packages, [](const QString &name) { return known.contains(name); });
}

} // namespace es::inspectpython
