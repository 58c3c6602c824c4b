#pragma once

#include <map>
#include <string>
#include <string_view>

namespace es::fuzz {

/// Takes any bytes. It throws if the code under test does, or breaks a promise.
using Exercise = void (*)(std::string_view input);

/// By the name of its folder in `inputs`.
const std::map<std::string, Exercise> &targets();

} // namespace es::fuzz
