#include "core/check/playchecks.h"

#include "core/base/platform.h"
#include "core/base/text.h"

namespace es {
namespace {

constexpr std::size_t fewestForGrowth = 40;

/// The least value in each quarter, which a busy machine or one large reply does not move.
std::array<double, 4> floorsOf(const std::vector<double> &values)
{
    std::array<double, 4> floors{};
    const auto quarter = static_cast<std::ptrdiff_t>(values.size() / floors.size());
    auto start = values.begin();
    for (double &floor : floors) {
        floor = *std::min_element(start, start + quarter);
        start += quarter;
    }
    return floors;
}

/// Whether the floors rise by `factor` and by `least` in all, with a fair part of that rise in each quarter.
bool keepsGrowing(const std::array<double, 4> &floors, double factor, double least)
{
    constexpr double smallestPart = 0.1;
    const double rise = floors.back() - floors.front();
    return rise >= least && floors.back() >= factor * floors.front()
           && std::ranges::adjacent_find(floors, [&](double one, double next) {
                  return next - one < smallestPart * rise;
              }) == floors.end();
}

/// Looks at the longest episode, and then at all steps in the order that they were played.
std::optional<std::array<double, 4>> growthOf(const Evidence &evidence, double factor, double least,
                                              const std::function<double(const Turn &)> &measure)
{
    const Run &longest = evidence.longestSampled();
    std::array<std::vector<double>, 2> series;
    for (const Run &run : evidence.runs) {
        for (std::size_t index = 1; index < run.turns.size(); ++index) {
            series[1].push_back(measure(run.turns[index]));
            if (&run == &longest)
                series[0].push_back(series[1].back());
        }
    }
    for (const std::vector<double> &values : series) {
        if (values.size() >= fewestForGrowth && keepsGrowing(floorsOf(values), factor, least))
            return floorsOf(values);
    }
    return std::nullopt;
}

QString largestField(const Json &observation)
{
    std::pair<std::size_t, std::string> largest;
    for (const auto &[name, value] : membersOf(observation))
        largest = std::max(largest, {dumpJson(value).size(), name});
    return toQString(largest.second);
}

void checkDescriptors(Evidence &evidence)
{
    constexpr qint64 rounds = 3;
    constexpr int resetsInARound = 4;
    const qint64 process = evidence.player.awaitStart(EnvUnderTest::Copy::Main).processId;
    if (process <= 0 || !evidence.builder.wants(Check::MemoryGrowth) || evidence.isOutOfTime())
        return;
    PlayedSession session(evidence.player);
    session.skipStates();
    session.begin(evidence.resetFor(0));
    const qint64 first = platform::descriptorsOfProcessTree(process);
    qint64 last = first;
    for (int round = 0; round < rounds; ++round) {
        for (int count = 0; count < resetsInARound && !evidence.isOutOfTime(); ++count)
            session.begin(evidence.resetFor(0));
        if (const qint64 before = std::exchange(last, platform::descriptorsOfProcessTree(process));
            last - before < resetsInARound - 1)
            return;
    }
    evidence.builder.warn(
        Check::MemoryGrowth,
        finding(compose("Open descriptors grow with each reset: from %1 to %2 in %3. A long run will reach "
                        "the limit.",
                        first, last, counted(rounds * resetsInARound, "reset")),
                "Let the reset close the files, sockets and processes of the episode before.",
                evidence.placeOf(Survey::Landmark::Reset, "reset")));
}

void checkMemory(Evidence &evidence)
{
    constexpr std::size_t fewestSamples = 5;
    constexpr double least = 8e6;
    const std::vector<qint64> &samples = evidence.memory;
    if (samples.empty() || samples.front() == 0)
        return evidence.builder.skip(
            {Check::MemoryGrowth},
            "EnvStudio did not start the server's process, so it cannot measure its memory.");
    if (samples.size() < fewestSamples)
        return evidence.builder.skip({Check::MemoryGrowth}, "Too few steps were played to tell.");
    // The first sample is from before everything was loaded.
    const std::array<double, 4> floors = floorsOf({samples.begin() + 1, samples.end()});
    if (!keepsGrowing(floors, 1, least))
        return evidence.builder.pass(Check::MemoryGrowth);
    evidence.builder.warn(
        Check::MemoryGrowth,
        finding(compose("The server's memory keeps growing: from %1 to %2 while it was played.",
                        byteSize(samples[1]), byteSize(samples.back())),
                "Look for a list or a cache that each step adds to and no reset empties.",
                evidence.placeOf(Survey::Landmark::Step, "step")));
}

} // namespace

void checkGrowth(Evidence &evidence)
{
    ReportBuilder &builder = evidence.builder;
    checkDescriptors(evidence);
    checkMemory(evidence);
    std::size_t steps = 0;
    for (const Run &run : evidence.runs)
        steps += run.stepCount();
    if (steps < fewestForGrowth)
        return builder.skip({Check::ObservationGrowth, Check::TimeGrowth},
                            "Too few steps were played to tell.");
    const Run &longest = evidence.longestSampled();
    const auto warn = [&](Check check, const QString &cause, const QString &fix) {
        Finding found = finding(cause, fix, evidence.placeOf(Survey::Landmark::Step, "observation"));
        found.episode = evidence.episodeOf(longest);
        builder.warn(check, found);
    };
    if (const auto sizes = growthOf(evidence, 2, 200, [](const Turn &turn) {
            return static_cast<double>(dumpJson(turn.observation()).size());
        })) {
        warn(Check::ObservationGrowth,
             compose("Observations keep growing, from %1 to over %2. The largest field is %3.",
                     byteSize(static_cast<qint64>(sizes->front())),
                     byteSize(static_cast<qint64>(sizes->back())),
                     largestField(longest.turns.back().observation())),
             "Send only the last few entries of a history. A model pays for all of it at every step.");
    }
    if (const auto times = growthOf(evidence, 3, 2, &Turn::milliseconds)) {
        warn(Check::TimeGrowth,
             compose("Steps keep slowing, from %1 ms to over %2 ms.", QString::number(times->front(), 'f', 1),
                     QString::number(times->back(), 'f', 1)),
             "Look for work that goes through the whole history at each step.");
    }
    builder.pass(Check::ObservationGrowth);
    builder.pass(Check::TimeGrowth);
}

} // namespace es
