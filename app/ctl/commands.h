#pragma once

#include "app/host/commandline.h"

namespace es::cli {

void declareInit(CLI::App &command, Action &action);
void declareServe(CLI::App &command, Action &action);
void declarePlay(CLI::App &command, Action &action);
void declareShow(CLI::App &command, Action &action);
void declareReplay(CLI::App &command, Action &action);
void declareTest(CLI::App &command, Action &action);
void declareValidate(CLI::App &command, Action &action);
void declareAudit(CLI::App &command, Action &action);
void declareEval(CLI::App &command, Action &action);
void declareTasks(CLI::App &command, Action &action);
void declareRegrade(CLI::App &command, Action &action);
void declareRuns(CLI::App &command, Action &action);
void declareCollect(CLI::App &command, Action &action);
void declareTrainer(CLI::App &command, Action &action);
void declareCompare(CLI::App &command, Action &action);
void declareExport(CLI::App &command, Action &action);
void declareBuild(CLI::App &command, Action &action);
void declarePush(CLI::App &command, Action &action);
void declareDeploy(CLI::App &command, Action &action);
void declareBench(CLI::App &command, Action &action);
void declareDoctor(CLI::App &command, Action &action);
void declareMcp(CLI::App &command, Action &action);
void declareFork(CLI::App &command, Action &action);
void declareSpace(CLI::App &command, Action &action);

} // namespace es::cli
