#pragma once

#include "field.h"

#include "core/check/checkjob.h"

/// envctl validate. CheckJob carries it out.

namespace es {

Fields fieldsOf(CheckRequest &request);
Command commandFor(CheckRequest request);

} // namespace es
