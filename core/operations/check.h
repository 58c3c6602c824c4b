#pragma once

#include "field.h"

#include "core/check/checkjob.h"

/// envctl validate, and envctl audit if the request says `isAudit`. CheckJob carries both out.

namespace es {

Fields fieldsOf(CheckRequest &request);
Command commandFor(CheckRequest request);

} // namespace es
