#pragma once

#include "yamlfile.h"

#include "envs/openapp/tasks/task.h"

namespace es {

/// Reads the `tasks` of an openapp.yaml into `tasks`, where each replaces one of the same name.
Result<> readOpenAppTasks(const YamlValue &written, std::vector<openapp::Task> &tasks);

} // namespace es
