#pragma once

#include "evalrun.h"

#include "core/project/nativeloader.h"

namespace es {

/// Gives the episodes of a run: from their files, or by playing their actions again on a built-in or on the
/// run's own copy of a level. Reading one may take long. Use it on any one thread at a time.
class RunEpisodes
{
public:
    enum class States { Read, Skipped };

    RunEpisodes(const EvalRun &run, BuiltIns builtIns);

    Result<SharedEpisode> read(const Outcome &outcome, States states = States::Read);

    /// The policy's output and token use after the last turn, in the format of Turn::note.
    Json lastNote(const Outcome &outcome);

private:
    Result<Json> lineOf(const Outcome &outcome);
    Result<SharedEpisode> replay(const Outcome &outcome, const Json &line, States states);

    const QString m_folder;
    const RunHeader m_header;
    const BuiltIns m_builtIns;
    std::unique_ptr<Journal> m_lines;
    SharedEnvironment m_environment;
};

} // namespace es
