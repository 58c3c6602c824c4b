#include "settling.h"

#include "faults.h"
#include "page.h"

namespace es::openapp {
namespace {

constexpr std::chrono::seconds restTime(3);
// A page that polls or ticks sets a new timer in every round, and changes in every frame.
constexpr int roundsWithTimers = 2;
constexpr int mostRounds = 8;

/// False if something changed meanwhile.
bool staysStill(const Page &page, bool awaitsTimers, Clock::time_point deadline)
{
    // A navigation holds back these replies, so none is waited for past the deadline.
    const auto inTime = [&](Reply reply) {
        if (!reply.arrivesBy(deadline))
            throw PageFault("The page is busy.");
        return reply;
    };
    try {
        Reply world = page.enter();
        if (awaitsTimers) {
            inTime(
                page.send("Runtime.evaluate", {{"expression", "window[Symbol.for('envstudio.timers')]?.()"},
                                               {"awaitPromise", true}}));
        }
        return Page::valueOf(inTime(page.ask(inTime(std::move(world)).take(), "staysStill"))) == true;
    } catch (const PageFault &) {
        return false;
    }
}

} // namespace

bool settle(Context &context)
{
    const Clock::time_point loadDeadline = Clock::now() + loadTime;
    std::optional<Clock::time_point> restDeadline;
    for (int round = 0;; ++round) {
        if (!context.waitUntil(loadDeadline, [](const Tab &tab) { return tab.loadingFrames.empty(); })) {
            Page(context).send("Page.stopLoading").take();
            return false;
        }
        restDeadline = restDeadline.value_or(Clock::now() + restTime);
        if (round == mostRounds || Clock::now() >= *restDeadline)
            return true;
        context.waitUntil(*restDeadline,
                          [](const Tab &tab) { return tab.awaited.empty() || !tab.loadingFrames.empty(); });
        const Page page(context);
        if (page.tab().loadingFrames.empty() && staysStill(page, round < roundsWithTimers, *restDeadline)) {
            const Tab now = context.activeTab();
            if (now.session == page.tab().session && now.activity == page.tab().activity)
                return true;
        }
    }
}

} // namespace es::openapp
