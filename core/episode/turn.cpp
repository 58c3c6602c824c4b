#include "turn.h"

namespace es {

std::optional<double> Turn::reward() const
{
    return numberOf(member(*result, "reward"));
}

bool saysTruncated(const Json &result)
{
    return member(member(result, "metadata"), "truncated") == true || member(result, "truncated") == true;
}

const Json &Turn::field(const FieldPath &path) const
{
    constexpr std::string_view ofState = "/state";
    return isAtOrBelow(path, "/state") ? valueAt(*state, std::string_view(path).substr(ofState.size()))
                                       : valueAt(*result, path);
}

SharedJson Turn::sharedField(const FieldPath &path) const
{
    return {isAtOrBelow(path, "/state") ? state : result, &field(path)};
}

Request Turn::request() const
{
    return {step == 0 ? Request::Kind::Reset : Request::Kind::Step, input, query};
}

std::optional<double> numberOf(const Json &value)
{
    if (value.is_boolean())
        return value.get<bool>() ? 1.0 : 0.0;
    if (isBigInteger(value))
        return static_cast<double>(approximateValueOf(value));
    return value.is_number() ? std::optional(value.get<double>()) : std::nullopt;
}

QString rewardText(double reward)
{
    return QString::number(reward, 'g', 4);
}

const SharedJson &noJson()
{
    static const SharedJson null = share(nullptr);
    return null;
}

} // namespace es
