#pragma once

#include "app/host/commandline.h"

namespace es::cli {

void declareInit(CLI::App &command, Action &action);
void declarePlay(CLI::App &command, Action &action);
void declareBuild(CLI::App &command, Action &action);
void declarePush(CLI::App &command, Action &action);

} // namespace es::cli
