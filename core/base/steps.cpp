#include "steps.h"

#include <memory>

namespace es {
namespace {

struct StepRun : std::enable_shared_from_this<StepRun>
{
    void advance()
    {
        // A step that ends at once comes back here. The loop below goes on for it, and the stack stays flat.
        if (std::exchange(isAdvancing, true))
            return;
        while (outcome && next < steps.size() && running < atOnce) {
            ++running;
            steps[next++]([self = shared_from_this()](const Result<> &result) {
                --self->running;
                if (self->outcome)
                    self->outcome = result;
                self->advance();
            });
        }
        isAdvancing = false;
        if (running == 0)
            done(outcome);
    }

    std::vector<AsyncStep> steps;
    Callback<> done;
    int atOnce = 1;
    std::size_t next = 0;
    int running = 0;
    bool isAdvancing = false;
    Result<> outcome;
};

} // namespace

void runSteps(std::vector<AsyncStep> steps, Callback<> done, int atOnce)
{
    const auto run = std::make_shared<StepRun>();
    run->steps = std::move(steps);
    run->done = std::move(done);
    run->atOnce = atOnce;
    run->advance();
}

} // namespace es
