#include "settling.h"

#include "faults.h"
#include "page.h"

namespace es::openapp {
namespace {

constexpr std::chrono::seconds restTime(3);
// A page that polls or ticks sets a new timer in every round, and changes in every frame.
constexpr int roundsWithTimers = 2;
constexpr int mostRounds = 8;

/// The time that a page has to come to rest. It runs only while the page answers, since a stall of the
/// machine would otherwise use it up, and the action's result and reward would show a step late.
class RestTimer
{
public:
    RestTimer(Context &context, Clock::time_point loadDeadline)
        : m_context(context), m_loadDeadline(loadDeadline)
    {
    }

    bool hasExpired() const { return m_left <= Clock::duration::zero(); }

    /// False if the time ran out first.
    bool waitFor(const std::function<bool(Clock::time_point)> &happensBy)
    {
        constexpr std::chrono::milliseconds tick(100);
        while (!happensBy(Clock::now() + tick)) {
            if (hasExpired())
                return false;
            // A navigation holds back the reply, and so does a script that never ends.
            const Reply answer = Page(m_context).send("Runtime.evaluate", {{"expression", "0"}});
            const bool hasAnswered = answer.arrivesBy(std::max(m_loadDeadline, Clock::now() + tick));
            m_left = hasAnswered ? m_left - tick : Clock::duration::zero();
        }
        return true;
    }

private:
    Context &m_context;
    Clock::time_point m_loadDeadline;
    Clock::duration m_left = restTime;
};

/// False if something changed meanwhile.
bool staysStill(const Page &page, bool awaitsTimers, RestTimer &timer)
{
    const auto inTime = [&](Reply reply) {
        if (!timer.waitFor([&](Clock::time_point deadline) { return reply.arrivesBy(deadline); }))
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
    RestTimer timer(context, loadDeadline);
    for (int round = 0;; ++round) {
        if (!context.waitUntil(loadDeadline, [](const Tab &tab) { return tab.loadingFrames.empty(); })) {
            Page(context).send("Page.stopLoading").take();
            return false;
        }
        if (round == mostRounds || timer.hasExpired())
            return true;
        timer.waitFor([&](Clock::time_point deadline) {
            return context.waitUntil(
                deadline, [](const Tab &tab) { return tab.awaited.empty() || !tab.loadingFrames.empty(); });
        });
        const Page page(context);
        if (page.tab().loadingFrames.empty() && staysStill(page, round < roundsWithTimers, timer)) {
            const Tab now = context.activeTab();
            if (now.session == page.tab().session && now.activity == page.tab().activity)
                return true;
        }
    }
}

} // namespace es::openapp
