#pragma once

#include "settings.h"

#include <envstudio/abi.h>

namespace es::openapp {

struct Hosted
{
    es_environment table;
    /// What the table points to. The browser starts with the first reset, and stays warm while this lives.
    std::shared_ptr<const void> storage;
    /// Over the table's own, which cannot know the settings.
    Json description;
};

Hosted host(Settings settings);

} // namespace es::openapp
