#pragma once

#include "settings.h"

#include <envstudio/abi.h>

namespace es::openapp {

struct Hosted
{
    es_environment table;
    /// Owns what `table` points to. The browser starts at the first reset and runs while this is alive.
    std::shared_ptr<const void> storage;
    /// Overrides the table's own description, which cannot know the settings.
    Json description;
};

Hosted host(Settings settings);

} // namespace es::openapp
