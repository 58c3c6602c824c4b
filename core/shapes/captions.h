#pragma once

#include "core/base/json.h"

/// Short plain text for values that come from an environment.
namespace es {

/// Formats a scalar or a few numbers as JSON, rounding long fractions. Any other list or map is shown by its
/// size: "6 × 9", "3 keys". Cheap for a value of any size.
QString valueCaption(const Json &value);

/// Formats an action, such as "DOWN", "guess 50" or "echo_message(message "hi")".
QString actionCaption(const Json &action);

/// The fields of an observation that a person reads first: of a tool call, only its result or error.
std::vector<std::pair<QString, const Json *>> mainFields(const Json &observation);
QString observationCaption(const Json &observation);

/// Formats a duration, such as "0.4 ms" or "2.5 s".
QString durationCaption(double milliseconds);

/// Two decimals, or up to four digits for a reward below 10 that has more.
QString rewardCaption(std::optional<double> reward);

} // namespace es
