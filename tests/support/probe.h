#pragma once

#include <envstudio/sdk.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <map>
#include <thread>

/// An environment with every kind of field, which misbehaves on request. support/reference.py has its twin.
namespace probe {

enum class Command { Inspect, Throw, ThrowOddly, NaN, Wait, Finish, Inflate, Draw };
constexpr auto choices(Command)
{
    return std::array{"inspect", "throw", "throw_oddly", "nan", "wait", "finish", "inflate", "draw"};
}

struct Point
{
    std::int8_t x = 0;
    std::int8_t y = 9;

    void declare(auto &field)
    {
        field("x", x);
        field("y", y, {.hasDefault = true});
    }
};

struct Action
{
    Command command = Command::Inspect;
    std::int64_t count = 1;
    double ratio = 0.5;
    bool flag = false;
    std::string word;
    std::optional<std::int64_t> maybe;
    std::vector<std::int64_t> numbers;
    std::optional<Point> point;
    std::map<std::string, double> weights;
    std::string text;

    void declare(auto &field)
    {
        field("command", command, {.hasDefault = true});
        field("count", count, {.about = "How many", .minimum = 0, .maximum = 5, .hasDefault = true});
        field("ratio", ratio, {.highest = 100.5, .hasDefault = true});
        field("flag", flag, {.hasDefault = true});
        field("word", word, {.maximum = 3, .hasDefault = true});
        field("maybe", maybe);
        field("numbers", numbers, {.maximum = 2, .hasDefault = true});
        field("point", point);
        field("weights", weights, {.hasDefault = true});
        field("text", text, {.hasDefault = true});
    }
};

struct Arguments
{
    bool refuse = false;

    void declare(auto &field) { field("refuse", refuse); }
};

struct Observation
{
    std::optional<Action> seen;

    void declare(auto &field) { field("seen", seen); }
};

struct Metadata
{
    std::optional<std::string> note;

    void declare(auto &field) { field("note", note, {.omitIfEmpty = true}); }
};

class Probe
{
public:
    using Step = envstudio::Step<Observation, Metadata>;
    static constexpr envstudio::Info info{.name = "probe", .description = "Shows what it was sent."};

    Probe()
    {
        if (std::getenv("PROBE_FAILS_TO_START"))
            throw std::runtime_error("no licence");
    }

    Step reset(const Arguments &arguments, envstudio::Random & /*random*/) const
    {
        if (arguments.refuse)
            throw std::runtime_error("reset refused");
        return {};
    }

    Step step(const Action &action, envstudio::Random &random) const
    {
        Step result{{action}, 1.0};
        switch (action.command) {
        case Command::Inspect:
            break;
        case Command::Throw:
            throw std::runtime_error("broken on purpose");
        case Command::ThrowOddly:
            throw 42;
        case Command::NaN:
            result.reward = std::numeric_limits<double>::quiet_NaN();
            break;
        case Command::Wait:
            waitForFile(action.text);
            break;
        case Command::Finish:
            result.done = true;
            result.metadata.note = "finished";
            break;
        case Command::Inflate:
            result.observation.seen->text.assign(static_cast<std::size_t>(action.maybe.value_or(0)), 'x');
            break;
        case Command::Draw:
            result.reward = random.fraction();
            break;
        }
        return result;
    }

    envstudio::NoFields state() const { return {}; }

private:
    /// Makes "<path>.waiting", so that a test knows when the step has begun.
    static void waitForFile(const std::string &path)
    {
        if (std::FILE *sign = std::fopen((path + ".waiting").c_str(), "w"))
            std::fclose(sign);
        for (int tries = 0; tries < 12'000; ++tries) {
            if (std::FILE *file = std::fopen(path.c_str(), "r")) {
                std::fclose(file);
                return;
            }
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        }
    }
};

} // namespace probe
