#include "app/ctl/inspectcommand.h"

#include "app/host/commandline.h"

namespace es::cli {

void InspectFlags::declare(CLI::App & /*command*/, Json & /*parameters*/) {}

int evaluateWithInspect(const EvalFlags & /*flags*/, const InspectFlags & /*inspect*/)
{
    return report({ErrorCode::Unsupported, "Inspect cannot be run yet."});
}

} // namespace es::cli
