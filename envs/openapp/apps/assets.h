#pragma once

#include "core/base/json.h"

#include <map>

namespace es::openapp {

/// The embedded files of the folder `assets`, by path, without their indentation.
const std::map<std::string, std::string> &assetTexts();

/// The parsed file "NAME.json" of that folder, which must exist.
const Json &assetJson(std::string_view name);

} // namespace es::openapp
