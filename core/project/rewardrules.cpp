#include "rewardrules.h"

#include "project.h"
#include "yamlfile.h"

namespace es {
namespace {

void readRewardRange(const YamlValue &manifest, RewardRules &rules)
{
    const YamlValue declared = manifest["validation"]["reward"];
    // OpenEnv's default.
    if (declared.isMap() && !declared["range"].exists()) {
        rules.range = {0.0, 1.0};
        rules.rangePlace = declared.place();
        return;
    }
    for (const YamlValue &range :
         {declared["range"], manifest["reward_range"], manifest["reward"]["range"]}) {
        const std::vector<YamlValue> ends = range.oneOrMany();
        // An end that is null is open, and must not be read as 0.
        const auto isNumber = [](const YamlValue &end) { return end.exists() && end.number(0).has_value(); };
        if (ends.size() == 2 && std::ranges::all_of(ends, isNumber)
            && *ends[0].number(0) < *ends[1].number(0)) {
            rules.range = {*ends[0].number(0), *ends[1].number(0)};
            rules.rangePlace = range.place();
            return;
        }
    }
}

Result<> readSuccess(const YamlValue &success, RewardRules &rules)
{
    if (!success.exists())
        return {};
    const bool isOfReturn = success["return"].exists();
    if (!success.isMap() || isOfReturn == success["final_reward"].exists())
        return success.complaint("success should give either final_reward or return.",
                                 "For example: success: {final_reward: 0.95}");
    return success[isOfReturn ? "return" : "final_reward"].number(0).map(
        [&](double least) { (isOfReturn ? rules.successReturn : rules.successReward) = least; });
}

} // namespace

RewardRules RewardRules::read(const YamlValue &manifest, std::vector<Error> &mistakes)
{
    RewardRules rules;
    readRewardRange(manifest, rules);
    rules.floorMargin = manifest["validation"]["reward"]["floor_margin"].number(0).value_or(0);
    if (const Result<> read = readSuccess(manifest["envstudio"]["success"], rules); !read)
        mistakes.push_back(read.error());
    const YamlValue secret = manifest["envstudio"]["secret"];
    for (const YamlValue &item : secret.oneOrMany())
        rules.secretFields.append(item.text().trimmed());
    rules.secretFields.removeAll(QString());
    if (secret.isMap())
        mistakes.push_back(
            secret.complaint("secret should list names of fields.", "For example: secret: [answer]").value());
    return rules;
}

RewardRules RewardRules::of(const Target &target)
{
    if (target.manifestFolder().isEmpty())
        return {};
    const Result<YamlValue> manifest = YamlValue::read(Project::findManifest(target.manifestFolder()));
    std::vector<Error> forCheck;
    return manifest ? read(*manifest, forCheck) : RewardRules();
}

RewardRules RewardRules::fromJson(const Json &json)
{
    const auto number = [&](const char *name) {
        const Json &value = member(json, name);
        return value.is_number() ? std::optional(value.get<double>()) : std::nullopt;
    };
    RewardRules rules{.successReward = number("success_reward"), .successReturn = number("success_return")};
    if (const auto least = number("least_reward"), most = number("most_reward"); least && most)
        rules.range = {*least, *most};
    rules.secretFields += textsOf(member(json, "secret"));
    return rules;
}

Json RewardRules::toJson() const
{
    Json json{{"secret", jsonList(secretFields)}};
    if (range)
        json.update({{"least_reward", range->first}, {"most_reward", range->second}});
    if (successReward)
        json["success_reward"] = *successReward;
    if (successReturn)
        json["success_return"] = *successReturn;
    return json;
}

bool RewardRules::allows(double reward) const
{
    const double slack = range ? 1e-9 * std::min(1.0, range->second - range->first) : 0;
    return !range || (reward >= range->first - slack && reward <= range->second + slack);
}

} // namespace es
