#include "replyshape.h"

#include <algorithm>
#include <array>

namespace es {
namespace {

/// Members that go with an observation and are no part of it.
bool isEnvelopeMember(std::string_view name)
{
    constexpr std::array names{"reward", "done", "terminated", "truncated", "info", "metadata"};
    return std::ranges::find(names, name) != names.end();
}

/// The member that holds the observation; empty if the answer itself is one.
std::string observationMember(const Json &answer)
{
    for (const char *name : {"observation", "obs", "next_observation", "next_state"}) {
        if (hasMember(answer, name))
            return name;
    }
    // These are also common names for a field of a bare observation, which has other fields beside them.
    constexpr std::array remarks{"message", "status",  "feedback",   "error",
                                 "task",    "task_id", "session_id", "episode_id"};
    for (const char *name : {"state", "result"}) {
        const auto fitsAnEnvelope = [&](const auto &entry) {
            return entry.first == name || isEnvelopeMember(entry.first)
                   || std::ranges::find(remarks, entry.first) != remarks.end();
        };
        if (member(answer, name).is_structured()
            && (hasMember(answer, "reward")
                || std::ranges::all_of(answer.get_ref<const Json::object_t &>(), fitsAnEnvelope)))
            return name;
    }
    return {};
}

/// Gym's (observation, reward, done, info), with or without `truncated`, and (observation, info).
Json fromTuple(Json answer)
{
    const bool isStep =
        answer.is_array() && answer.size() >= 3 && answer.size() <= 5 && answer[2].is_boolean();
    const bool isReset = answer.is_array() && answer.size() == 2 && answer[1].is_object();
    Json named;
    named["observation"] = isStep || isReset ? std::move(answer[0]) : std::exchange(answer, nullptr);
    if (isStep) {
        named["reward"] = std::move(answer[1]);
        named[answer.size() == 5 ? "terminated" : "done"] = answer[2];
    }
    if (isStep && answer.size() == 5)
        named["truncated"] = answer[3];
    if (isReset || (isStep && answer.size() > 3))
        named["info"] = std::move(answer.back());
    return named;
}

Json numberOfReward(const Json &parts)
{
    for (const char *name : {"score", "total", "value", "reward", "total_reward"}) {
        if (member(parts, name).is_number())
            return parts[name];
    }
    return nullptr;
}

bool saysDone(const Json &object)
{
    return std::ranges::any_of(
        std::array{"done", "terminated", "truncated", "is_done"},
        [&](const char *name) { return member(object, name) == true || member(object, name) == 1; });
}

bool isStandard(const Json &answer)
{
    const Json &reward = member(answer, "reward");
    return hasMember(answer, "observation") && hasMember(answer, "reward") && !reward.is_structured()
           && member(answer, "done").is_boolean() && !hasMember(answer, "state");
}

bool isSurrogateEscape(std::string_view text, std::string_view secondDigits)
{
    return text.size() >= 6 && (text.starts_with("\\ud") || text.starts_with("\\uD"))
           && secondDigits.find(text[3]) != std::string_view::npos;
}

std::string asStrictJson(std::string_view text)
{
    constexpr std::size_t escapeLength = 6;
    constexpr std::array<std::string_view, 3> constants{"NaN", "-Infinity", "Infinity"};
    std::string strict;
    for (bool isInText = false; !text.empty();) {
        const auto *constant =
            isInText ? constants.end()
                     : std::ranges::find_if(constants, [&](auto one) { return text.starts_with(one); });
        const bool isHigh = isSurrogateEscape(text, "89abAB");
        const bool isPair = isHigh && isSurrogateEscape(text.substr(escapeLength), "cdefCDEF");
        std::size_t length = isPair            ? 2 * escapeLength
                             : text[0] == '\\' ? std::min<std::size_t>(2, text.size())
                                               : 1;
        if (constant != constants.end()) {
            length = constant->size();
            strict += '"' + std::string(*constant) + '"';
        } else if (!isPair && (isHigh || isSurrogateEscape(text, "cdefCDEF"))) {
            length = escapeLength;
            strict += "\\ufffd";
        } else {
            isInText = isInText != (text[0] == '"');
            strict += text.substr(0, length);
        }
        text.remove_prefix(length);
    }
    return strict;
}

} // namespace

Result<Json> parseReply(std::string_view text)
{
    Result<Json> parsed = parseJson(text);
    if (parsed)
        return parsed;
    return parseJson(std::string_view(asStrictJson(text)));
}

Reply readReply(Json answer)
{
    if (isStandard(answer))
        return {std::move(answer)};
    Reply reply{Json::object(), answer};
    if (!answer.is_object())
        answer = fromTuple(std::move(answer));

    const std::string holder = observationMember(answer);
    const Json &inner = member(answer, holder);
    const Json reward = member(hasMember(answer, "reward") ? answer : inner, "reward");
    const bool done = saysDone(answer) || (!hasMember(answer, "done") && member(inner, "done") == true);

    Json observation = holder.empty() ? Json::object() : std::move(answer[holder]);
    Json extras = Json::object();
    for (auto &[name, value] : answer.get_ref<Json::object_t &>()) {
        if (name == holder || name == "reward" || name == "done")
            continue;
        // "state" names the environment's own state wherever a turn is shown or compared.
        if (holder.empty() && !isEnvelopeMember(name))
            observation.get_ref<Json::object_t &>().emplace_back(name, std::move(value));
        else
            extras.get_ref<Json::object_t &>().emplace_back(name == "state" ? "reply_state" : name,
                                                            std::move(value));
    }

    auto &members = reply.value.get_ref<Json::object_t &>();
    members.reserve(extras.size() + 4);
    members.emplace_back("observation", std::move(observation));
    members.emplace_back("reward", reward.is_structured() ? numberOfReward(reward) : reward);
    members.emplace_back("done", done);
    if (reward.is_structured())
        members.emplace_back("reward_parts", reward);
    for (auto &[name, value] : extras.get_ref<Json::object_t &>())
        members.emplace_back(name, std::move(value));
    return reply;
}

} // namespace es
