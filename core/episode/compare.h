#pragma once

#include "episode.h"

namespace es {

struct Difference
{
    /// The path of the value that differs, such as "observation.board[2][0]".
    QString path;
    /// Both values are short JSON text, or "nothing" for an absent member.
    QString expected;
    QString actual;
};

/// The Difference::path for a turn that still has the fault that Check found. `actual` is then the cause.
inline constexpr const char *faultPath = "the fault";

/// What may differ between two runs of the same episode.
struct IgnoreRules
{
    bool idsAndTimes = true;
    /// Each entry is a Difference::path or any consecutive part of one, and also covers everything below it.
    /// `*` matches any name or index.
    QStringList paths = {};
};

/// The first `most` places where two values differ.
std::vector<Difference> differences(const Json &expected, const Json &actual, const IgnoreRules &rules,
                                    std::size_t most);

/// Compares two turns' inputs, results and states. The state is skipped if `expected` has none.
std::vector<Difference> differences(const Turn &expected, const Turn &actual, const IgnoreRules &rules,
                                    std::size_t most);

/// Mixes `value` into the hash `mark`. Values that differ only in ids and times hash equally.
void addToMark(std::size_t &mark, const Json &value);

/// The first index, going from `from` by `stride`, where the turns differ or only one episode has a turn.
std::optional<int> findDifferentTurn(const Episode &one, const Episode &other, const IgnoreRules &rules,
                                     int from = 0, int stride = 1);

} // namespace es
