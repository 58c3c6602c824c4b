// What the environment takes and gives. Each declare() is also the schema that clients see.
#pragma once

#include <envstudio/fields.h>

struct Rules
{
    std::int64_t target = 30;
    std::int64_t turns = 5;

    void declare(auto &field)
    {
        field("target", target, {.about = "The points to bank", .minimum = 1});
        field("turns", turns, {.about = "The turns to do it in", .minimum = 1});
    }
};

enum class Move { Roll, Hold };
constexpr auto choices(Move)
{
    return std::array{"roll", "hold"};
}

struct Action
{
    Move move = Move::Roll;

    void declare(auto &field) { field("move", move, {.about = "Roll again, or bank the turn's points"}); }
};

struct Observation
{
    std::int64_t die = 0;
    std::int64_t atStake = 0;
    std::int64_t banked = 0;
    std::int64_t turnsLeft = 0;

    void declare(auto &field)
    {
        field("die", die, {.about = "What was rolled, or 0"});
        field("at_stake", atStake, {.about = "This turn's points, which a 1 takes away"});
        field("banked", banked, {.about = "The points that are safe"});
        field("turns_left", turnsLeft, {.about = "Counting this one"});
    }
};

struct State
{
    std::int64_t target = 0;
    std::int64_t banked = 0;

    void declare(auto &field)
    {
        field("target", target);
        field("banked", banked);
    }
};
