#pragma once

#include "episode.h"

namespace es {

struct Difference
{
    /// Such as "observation.board[2][0]".
    QString path;
    /// As short JSON text, or "nothing" for a member that is absent.
    QString expected;
    QString actual;
};

/// The path of a turn that still gives what Check found wrong. `actual` is then the cause.
inline constexpr const char *faultPath = "the fault";

/// What may differ between two runs of the same episode.
struct IgnoreRules
{
    bool idsAndTimes = true;
    /// Each is a Difference's path or any run of its names, and covers what lies below. `*` stands for any
    /// name or index.
    QStringList paths = {};
};

/// The first `most` places where two values differ.
std::vector<Difference> differences(const Json &expected, const Json &actual, const IgnoreRules &rules,
                                    std::size_t most);

/// The same for inputs, results and states. A state that `expected` lacks is not compared.
std::vector<Difference> differences(const Turn &expected, const Turn &actual, const IgnoreRules &rules,
                                    std::size_t most);

/// Adds `value` to a hash. Values that differ only in ids and times add the same.
void addToMark(std::size_t &mark, const Json &value);

/// The first index, going from `from` by `stride`, where the turns differ or only one episode has a turn.
std::optional<int> findDifferentTurn(const Episode &one, const Episode &other, const IgnoreRules &rules,
                                     int from = 0, int stride = 1);

} // namespace es
