#pragma once

#include "field.h"

#include "core/scaffold/scaffold.h"

/// envctl init: writes a new project.

namespace es {

struct InitRequest
{
    /// Chooses the template, and reads the user's tasks.
    Result<NewProject> newProject() const;

    NewProject project{{}, {}, ".", {}};
    ImportedTasks::Source tasks = {};
    bool skipsLock = false;
};

Fields fieldsOf(InitRequest &request);

} // namespace es
