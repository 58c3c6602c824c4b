#pragma once

#include "wantedstate.h"

namespace es::openapp::tasks {

struct Posed
{
    QString text;
    WantedState wanted;
};

/// Draws the task's picks until they give a goal that can be reached and is not reached yet.
Result<Posed> pose(const Task &task, const Scene &scene, std::uint64_t seed);

} // namespace es::openapp::tasks
