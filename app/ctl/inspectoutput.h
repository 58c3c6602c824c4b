#pragma once

#include "core/inspect/inspectlog.h"

namespace es::cli {

void printInspectLog(const InspectLog &log, bool withTranscripts);

} // namespace es::cli
