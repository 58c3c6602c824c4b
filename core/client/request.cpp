#include "request.h"

namespace es {

bool Description::usesTools() const
{
    const Json &fields = member(member(schemas, "action"), "properties");
    return hasMember(fields, "tool_name") && member(member(fields, "type"), "default") == "call_tool";
}

bool Description::takesSeed() const
{
    return !isPlain() || hasMember(member(member(schemas, "reset"), "properties"), "seed")
           || hasMember(member(member(routes, "reset"), "parameters"), "seed");
}

std::optional<double> Description::stepsPerSecond() const
{
    const Json &rate = member(member(schemas, "action"), "x-steps-per-second");
    return rate.is_number() ? std::optional(rate.get<double>()) : std::nullopt;
}

const char *Request::name() const
{
    return kind == Kind::Reset ? "reset" : kind == Kind::Step ? "step" : "state";
}

} // namespace es
