#pragma once

#include "selector.h"

#include "core/client/envclient.h"

namespace es {

/// A selector that resets have shown to work.
struct TaskSelection
{
    TaskSelector selector = {};
    /// Sentences about tasks that the selector may fail to select.
    QStringList warnings = {};
};

/// Finds the first of `selectors` with which two tasks start differently, and each the same way every time.
/// Servers ignore arguments that they do not know, so an accepted reset proves nothing. Each reset is `base`
/// with a task's arguments added. The client's episode is lost.
Task<TaskSelection> confirmSelector(EnvClient *client, Request base, std::vector<TaskSelector> selectors,
                                    TaskRefs sample);

} // namespace es
