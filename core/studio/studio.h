#pragma once

#include "check/checkmodel.h"
#include "debug/debugmodel.h"
#include "edit/codeassist.h"
#include "edit/editorproblems.h"
#include "edit/scriptrunner.h"
#include "eval/evalmodel.h"
#include "eval/inspectmodel.h"
#include "eval/trainermodel.h"
#include "home/doctormodel.h"
#include "home/spacebrowser.h"
#include "play/agentwatch.h"
#include "play/comparison.h"
#include "play/pageplay.h"
#include "play/policyplay.h"
#include "play/savedepisodes.h"
#include "play/sessionwatch.h"
#include "play/taskrollouts.h"
#include "ship/deploymodel.h"

namespace es {

/// Every model of the desktop, each after those that it uses. It needs no window, and has no logic of its
/// own.
struct Studio
{
    /// With no `port`, the embedded server takes 8000 or, if that is in use, any free one.
    Studio(Settings &settings, BuiltIns builtIns, std::optional<quint16> port, const QString &episodeFolder);

    UserContext user;
    Timeline timeline{user.settings};
    PlayModel play;
    OpenTarget openTarget;
    Opener opener{openTarget};
    TestEpisodes tests{openTarget};
    Documents documents{openTarget};
    CodeAssist assist{documents};
    ScriptRunner scripts{openTarget};
    DebugModel debug{opener, documents};

    SavedEpisodes episodes;
    SessionWatch watch;
    AgentWatch agent;
    Comparison comparison{user.settings};
    PagePlay pagePlay{play};
    TaskModel tasks{openTarget};
    PolicyChoice policy;
    PolicyPlay policyPlay{openTarget, policy};

    CheckModel check{tests};
    EditorProblems problems{documents, assist.server(), check};
    EvalModel eval{openTarget, policy};
    TaskRollouts rollouts{opener, eval.store(), tasks};
    InspectModel inspect{openTarget, policy};
    TrainerModel trainer{openTarget, policy};
    ShipModel ship{tests};
    DeployModel deploy{ship};
    DoctorModel doctor{openTarget};
    SpaceBrowser spaces{user.account};
};

} // namespace es
