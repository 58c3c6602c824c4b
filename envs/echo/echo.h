#pragma once

#include <envstudio/abi.h>

namespace es::echo {

es_environment table();

} // namespace es::echo
