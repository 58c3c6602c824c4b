#pragma once

#include "fieldpath.h"

#include "core/base/background.h"
#include "core/client/request.h"

namespace es {

/// The member that marks a result which Check found wrong, and holds the cause. A replay of that turn passes
/// only if it gives a different result.
inline constexpr const char *faultMember = "envstudio_fault";

/// Beside faultMember in the last result: the test passes if the return is below this, whatever else differs.
inline constexpr const char *returnLimitMember = "envstudio_return_below";

/// Whether the environment says that a limit, and not its rules, ended the episode.
bool saysTruncated(const Json &result);

/// Null JSON that many turns share.
const SharedJson &noJson();

/// What was sent and what came back, for the reset or one step. Cheap to copy, and safe to share between
/// threads.
struct Turn
{
    /// 0 for the reset, and -1 for no turn at all.
    qint64 step = -1;
    /// The reset's arguments, or the action.
    Json input = Json::object();
    Json query = Json::object();
    double milliseconds = 0.0;
    /// Neither pointer is ever null. The state is null JSON if the environment did not give it.
    SharedJson result = share(nullptr);
    SharedJson state = result;
    /// The output and usage of the policy that chose the action, or the `task` of a reset. Otherwise null.
    Json note = {};
    /// As Reply::rubric. Replays do not compare it, since a container gives none.
    Json rubric = {};
    /// As Reply::drawing. Never null, and not compared either.
    SharedJson drawing = noJson();
    /// As Reply::toolBug. It is not stored.
    std::optional<Error> toolBug = {};

    bool exists() const { return step >= 0; }
    const Json &observation() const { return member(*result, "observation"); }
    std::optional<double> reward() const;
    bool done() const { return member(*result, "done") == true; }
    bool isCutOff() const { return saysTruncated(*result); }
    bool isHeavy() const { return es::isHeavy(*result) || es::isHeavy(*state); }

    const Json &field(const FieldPath &path) const;
    /// Like field(), but the returned pointer keeps the turn's values alive.
    SharedJson sharedField(const FieldPath &path) const;
    /// Returns the request that would play this turn again.
    Request request() const;
};

/// A number, or a boolean as 0 or 1.
std::optional<double> numberOf(const Json &value);

/// A reward or a return in a sentence, with four digits at most.
QString rewardText(double reward);

} // namespace es
