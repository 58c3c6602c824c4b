#include "numberguessing.h"

#include <envstudio/sdk.h>

namespace es::guessing {

using envstudio::Random;
using envstudio::Step;

enum class Hint { GameStarted, TooLow, TooHigh, Correct };
constexpr auto choices(Hint)
{
    return std::array{"game_started", "too_low", "too_high", "correct"};
}

struct Rules
{
    std::int64_t minValue = 1;
    std::int64_t maxValue = 100;
    std::int64_t maxGuesses = 7;

    void declare(auto &field)
    {
        field("min_value", minValue, {.about = "The lowest possible number"});
        field("max_value", maxValue, {.about = "The highest possible number"});
        field("max_guesses", maxGuesses, {.about = "Guesses before the game is lost", .minimum = 1});
    }
};

struct Action
{
    std::int64_t guess = 0;

    void declare(auto &field) { field("guess", guess, {.about = "The number to try"}); }
};

struct Observation
{
    Hint hint = Hint::GameStarted;
    std::int64_t guessesRemaining = 0;
    std::int64_t minValue = 0;
    std::int64_t maxValue = 0;

    void declare(auto &field)
    {
        field("hint", hint, {.about = "How the last guess compares with the number"});
        field("guesses_remaining", guessesRemaining);
        field("min_value", minValue);
        field("max_value", maxValue);
    }
};

struct State
{
    std::int64_t maxGuesses = 0;
    std::optional<std::int64_t> target;

    void declare(auto &field)
    {
        field("max_guesses", maxGuesses);
        field("target_number", target, {.about = "Shown once the game is over", .omitIfEmpty = true});
    }
};

class NumberGuessing
{
public:
    static constexpr envstudio::Info info{
        .name = "number_guessing",
        .description = "Find a hidden number from hints of too low and too high.",
        .shortSteps = true,
    };

    Step<Observation> reset(const Rules &rules, Random &random)
    {
        if (rules.minValue > rules.maxValue)
            throw std::invalid_argument("min_value must not be greater than max_value");
        m_rules = rules;
        m_target = random.between(rules.minValue, rules.maxValue);
        m_remaining = rules.maxGuesses;
        m_over = false;
        return {observe(Hint::GameStarted), 0.0};
    }

    Step<Observation> step(const Action &action, Random & /*random*/)
    {
        --m_remaining;
        m_over = action.guess == m_target || m_remaining == 0;
        if (action.guess == m_target)
            return {observe(Hint::Correct), 1.0, m_over};
        return {observe(action.guess < m_target ? Hint::TooLow : Hint::TooHigh), m_over ? -0.5 : 0.0, m_over};
    }

    State state() const { return {m_rules.maxGuesses, m_over ? std::optional(m_target) : std::nullopt}; }

private:
    Observation observe(Hint hint) const { return {hint, m_remaining, m_rules.minValue, m_rules.maxValue}; }

    Rules m_rules;
    std::int64_t m_target = 0;
    std::int64_t m_remaining = 0;
    bool m_over = false;
};

es_environment table()
{
    return envstudio::environmentTable<NumberGuessing>();
}

} // namespace es::guessing
