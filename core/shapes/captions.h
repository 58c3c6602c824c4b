#pragma once

#include "core/base/json.h"

/// Short plain text for values that come from an environment.
namespace es {

/// A scalar or a few numbers as JSON, a long fraction rounded, and any other list or map by its size: "6 ×
/// 9", "3 keys". Costs little for any value.
QString valueCaption(const Json &value);

/// "DOWN", "guess 50" or "echo_message(message "hi")".
QString actionCaption(const Json &action);

/// The fields of an observation that a person reads first: of a tool call, only its result or error.
std::vector<std::pair<QString, const Json *>> mainFields(const Json &observation);
QString observationCaption(const Json &observation);

/// "0.4 ms" or "2.5 s".
QString durationCaption(double milliseconds);

/// Two decimals, or as many digits as it takes not to show a small reward as zero.
QString rewardCaption(std::optional<double> reward);

} // namespace es
