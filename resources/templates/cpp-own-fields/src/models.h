// What the environment takes and gives. Each declare() is also the schema that clients see.
#pragma once

#include <envstudio/fields.h>

// insert: cpp-models

struct Rules
{
    std::int64_t maxSteps = 20;

    void declare(auto &field)
    {
        field("max_steps", maxSteps, {.about = "An episode's length", .minimum = 1});
    }
};

struct State
{
    std::int64_t stepsLeft = 0;

    void declare(auto &field) { field("steps_left", stepsLeft); }
};
