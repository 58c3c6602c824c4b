#pragma once

#include "core/base/json.h"

#include <map>

namespace es::openapp {

/// The embedded files of the folder `assets`, by path, without their indentation.
const std::map<std::string, std::string> &assetTexts();

/// Returns the parsed file "assets/NAME.json", which must exist.
const Json &assetJson(std::string_view name);

} // namespace es::openapp
