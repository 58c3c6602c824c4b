#include "inspectpython.h"

#include "core/base/text.h"

namespace es::inspectpython {

InstallPlan plan(const QStringList &packages)
{
    InstallPlan plan = InstallPlan::ofTool(
        "Inspect", compose("inspect-%1", version),
        QStringList{compose("inspect-ai==%1", version), "websockets>=15"} + packages, ">=3.11");
    if (!packages.isEmpty())
        plan.steps = {{"Installing " + packages.join(", "), plan.steps.back().ways}};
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
