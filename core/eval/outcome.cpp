#include "outcome.h"

#include "core/base/jsonwriter.h"
#include "core/base/text.h"

#include <simdjson.h>

namespace es {

namespace {

constexpr std::array endNames{"done", "cut_off", "stopped", "error", "abandoned"};
constexpr std::array signalNames{"", "goal", "flag", "unsound_flag"};
constexpr std::array gapNames{"", "null", "nan"};

/// An unknown name gives the enum's first value.
template<typename Enum>
Enum valueNamed(const auto &names, std::string_view name)
{
    return static_cast<Enum>((std::find(names.begin(), names.end(), name) - names.begin()) % names.size());
}

} // namespace

const char *Outcome::endName() const
{
    return endNames.at(static_cast<std::size_t>(end));
}

bool Outcome::isSuccess(const std::optional<SuccessRule> &rule) const
{
    if (!rule || !isScored())
        return false;
    if (!rule->hasThreshold())
        return isWon;
    // Ten rewards of 0.1 are to reach 1.
    const double least = rule->threshold - 1e-9 * std::abs(rule->threshold);
    return rule->basis == SuccessRule::Basis::Return ? total >= least
                                                     : end != End::CutOff && finalReward >= least;
}

double Outcome::partScore(const std::string &path) const
{
    const auto found =
        std::ranges::find(parts, path, [](const auto &part) { return std::string_view(part.first); });
    return found == parts.end() ? noNumber : found->second;
}

std::string Outcome::toLine(const RunSettings &settings, std::string_view more) const
{
    JsonWriter out;
    const auto count = [&](std::string_view name, qint64 value) {
        if (value == 0)
            return;
        out.key(name).integer(value);
    };
    out.beginMap();
    out.key("episode").integer(episode);
    out.key("seed").raw(std::to_string(settings.seedOf(episode)));
    if (const TaskRef *task = settings.listedTaskOf(episode))
        out.key("task").string(task->id.toStdString());
    if (settings.rollouts > 1)
        out.key("rollout").integer(episode % settings.rollouts);
    out.key("end").string(endName());
    out.key("steps").integer(steps);
    for (const auto &[name, value] : {std::pair("return", total),
                                      {"final_reward", finalReward},
                                      {"ms", std::round(milliseconds * 1000) / 1000}})
        out.key(name).number(value);
    for (const auto &[name, isSet] : {std::pair("truncated", isTruncated),
                                      {"policy_failure", isPolicyFailure},
                                      {"won", isWon},
                                      {"diverged", hasDiverged}}) {
        if (isSet)
            out.key(name).boolean(true);
    }
    for (const auto &[name, text] :
         {std::pair<const char *, std::string>("signal", signalNames.at(static_cast<std::size_t>(signal))),
          {"reward_gap", gapNames.at(static_cast<std::size_t>(gap))},
          {"mark", mark == 0 ? std::string() : QByteArray::number(qulonglong(mark), 16).toStdString()}}) {
        if (!text.empty())
            out.key(name).string(text);
    }
    if (!std::isnan(outOfRange))
        out.key("out_of_range").number(outOfRange);
    count("unusable", invalid);
    count("input_tokens", tokens.input);
    count("output_tokens", tokens.output);
    if (end == End::Error) {
        out.key("error").string(error.toStdString());
        out.key("transient").boolean(isTransient);
    }
    if (!visits.empty()) {
        out.key("visits").beginList();
        for (const int number : visits)
            out.integer(number);
        out.endList();
    }
    if (!parts.empty()) {
        out.key("parts").beginMap();
        for (const auto &[path, score] : parts)
            out.key(path).number(score);
        out.endMap();
    }
    out.rawMembers(more);
    out.endMap();
    return out.take();
}

struct OutcomeScanner::Parser
{
    simdjson::dom::parser parser;
};

OutcomeScanner::OutcomeScanner() : m_parser(std::make_unique<Parser>()) {}

OutcomeScanner::~OutcomeScanner() = default;

std::optional<Outcome> OutcomeScanner::scan(std::string_view line)
{
    auto found = m_parser->parser.parse(line.data(), line.size());
    if (found.error() != simdjson::SUCCESS)
        found = m_parser->parser.parse(withBigIntegersAsTexts(line));
    const auto number = [&](const char *name, double absent) {
        double value = 0.0;
        return found[name].get(value) == simdjson::SUCCESS ? value : absent;
    };
    const auto count = [&](const char *name) {
        return static_cast<int>(std::clamp(number(name, 0), 0.0, 2e9));
    };
    const auto flag = [&](const char *name) {
        bool value = false;
        return found[name].get(value) == simdjson::SUCCESS && value;
    };
    const auto text = [&](const char *name) {
        std::string_view value;
        return found[name].get(value) == simdjson::SUCCESS ? value : std::string_view();
    };

    const auto *end = std::find(endNames.begin(), endNames.end(), text("end"));
    const double episode = number("episode", -1);
    if (end == endNames.end() || episode < 0 || episode >= RunSettings::mostEpisodes)
        return std::nullopt;
    Outcome outcome{.episode = static_cast<qint64>(episode),
                    .end = static_cast<Outcome::End>(end - endNames.begin()),
                    .isTruncated = flag("truncated"),
                    .isTransient = flag("transient"),
                    .isPolicyFailure = flag("policy_failure"),
                    .hasDiverged = flag("diverged"),
                    .signal = valueNamed<Outcome::Signal>(signalNames, text("signal")),
                    .isWon = flag("won"),
                    .gap = valueNamed<Outcome::Gap>(gapNames, text("reward_gap")),
                    .mark = QByteArrayView(text("mark")).toULongLong(nullptr, 16),
                    .steps = count("steps"),
                    .invalid = count("unusable"),
                    .total = number("return", noNumber),
                    .finalReward = number("final_reward", noNumber),
                    .outOfRange = number("out_of_range", noNumber),
                    .milliseconds = number("ms", 0),
                    .tokens = {count("input_tokens"), count("output_tokens")},
                    .error = text("error").empty() ? QString() : toQString(text("error"))};
    if (outcome.isFinished() && std::isnan(outcome.total))
        return std::nullopt;
    if (simdjson::dom::array visits; found["visits"].get(visits) == simdjson::SUCCESS) {
        for (const simdjson::dom::element visit : visits) {
            std::int64_t value = 0;
            outcome.visits.push_back(visit.get(value) == simdjson::SUCCESS ? static_cast<int>(value) : 0);
        }
    }
    if (simdjson::dom::object parts; found["parts"].get(parts) == simdjson::SUCCESS) {
        for (const auto [path, given] : parts) {
            if (double score = 0; given.get(score) == simdjson::SUCCESS)
                outcome.parts.emplace_back(path, score);
        }
    }
    return outcome;
}

} // namespace es
