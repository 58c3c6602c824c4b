#pragma once

#include "commandline.h"

namespace es::cli {

/// Makes `command` serve a native target: all of envhost, and `envctl serve`.
void declareServe(CLI::App &command, Action &action);

} // namespace es::cli
