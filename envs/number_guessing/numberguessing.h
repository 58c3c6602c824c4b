#pragma once

#include <envstudio/abi.h>

namespace es::guessing {

es_environment table();

} // namespace es::guessing
