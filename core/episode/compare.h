#pragma once

#include "core/base/json.h"

namespace es {

struct Difference
{
    /// Such as "observation.board[2][0]".
    QString path;
    /// As short JSON text, or "nothing" for a member that is absent.
    QString expected;
    QString actual;
};

/// Where two values first differ, below the name `path`. Ids, which are new in every episode, are skipped.
std::optional<Difference> firstDifference(const Json &expected, const Json &actual, const QString &path = {});

} // namespace es
