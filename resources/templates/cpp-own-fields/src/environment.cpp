#include "models.h"

#include <envstudio/sdk.h>

using envstudio::Random;
using envstudio::Step;

// Each session has its own instance. `random` follows the seed of the reset.
class TemplateNameEnvironment
{
public:
    static constexpr envstudio::Info info{.name = "template_name", .description = "Template Name"};

    Step<Observation> reset(const Rules &rules, Random & /*random*/)
    {
        m_stepsLeft = rules.maxSteps;
        m_seen = {};
        return {m_seen, 0.0};
    }

    Step<Observation> step(const Action & /*action*/, Random & /*random*/)
    {
        // The rules go here: change m_seen by the action, and choose the reward.
        const double reward = 0.0;
        --m_stepsLeft;
        return {m_seen, reward, m_stepsLeft == 0};
    }

    State state() const { return {m_stepsLeft}; }

private:
    std::int64_t m_stepsLeft = 0;
    Observation m_seen;
};

ENVSTUDIO_PLUGIN(TemplateNameEnvironment)
