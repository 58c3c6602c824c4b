#pragma once

#include "fieldpath.h"

#include "core/base/background.h"
#include "core/client/request.h"

namespace es {

/// A member of a result that Check has found wrong, with the cause. A replay of that turn must give any
/// other.
inline constexpr const char *faultMember = "envstudio_fault";

/// The environment says that a limit ended the episode, and not its rules.
bool saysTruncated(const Json &result);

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
    /// Never null pointers. The state is null JSON if the environment did not give it.
    SharedJson result = share(nullptr);
    SharedJson state = result;
    /// What the policy that chose the action said and spent; null for a person's.
    Json note = {};

    bool exists() const { return step >= 0; }
    const Json &observation() const { return member(*result, "observation"); }
    std::optional<double> reward() const;
    bool done() const { return member(*result, "done") == true; }
    bool isCutOff() const { return saysTruncated(*result); }
    bool isHeavy() const { return es::isHeavy(*result) || es::isHeavy(*state); }

    const Json &field(const FieldPath &path) const;
    /// The same, keeping the turn's values alive.
    SharedJson sharedField(const FieldPath &path) const;
    /// What would play this turn again.
    Request request() const;
};

/// A number, or a boolean as 0 or 1.
std::optional<double> numberOf(const Json &value);

} // namespace es
