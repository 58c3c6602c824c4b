#include "models.h"

#include <envstudio/sdk.h>

using envstudio::Random;
using envstudio::Step;

// Each session has its own instance. `random` follows the seed of the reset.
class TemplateNameEnvironment
{
public:
    static constexpr envstudio::Info info{
        .name = "template_name",
        .description = "Roll a die for points, and hold before a 1 takes them away.",
    };

    Step<Observation> reset(const Rules &rules, Random & /*random*/)
    {
        m_target = rules.target;
        m_table = {.turnsLeft = rules.turns};
        return {m_table, 0.0};
    }

    Step<Observation> step(const Action &action, Random &random)
    {
        m_table.die = action.move == Move::Roll ? random.between(1, 6) : 0;
        if (m_table.die > 1) {
            m_table.atStake += m_table.die;
            return {m_table, 0.0};
        }
        if (action.move == Move::Hold)
            m_table.banked += m_table.atStake;
        m_table.atStake = 0;
        --m_table.turnsLeft;

        if (m_table.banked >= m_target)
            return {m_table, 1.0, true};
        if (m_table.turnsLeft == 0)
            return {m_table, -1.0, true};
        return {m_table, 0.0};
    }

    State state() const { return {m_target, m_table.banked}; }

private:
    std::int64_t m_target = 0;
    Observation m_table;
};

ENVSTUDIO_PLUGIN(TemplateNameEnvironment)
