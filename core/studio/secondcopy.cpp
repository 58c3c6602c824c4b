#include "secondcopy.h"

namespace es {

RunOptions optionsForCopy(Workspace &workspace)
{
    return {.python = workspace.host().pythonFor(workspace.target()->text()),
            .variables = workspace.host().variables(),
            .hub = workspace.account().access()};
}

Json unseededReset(const PlaySession &play)
{
    Json reset = play.resetArguments().is_object() ? play.resetArguments() : Json::object();
    reset.erase("seed");
    return reset;
}

} // namespace es
