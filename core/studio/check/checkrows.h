#pragma once

#include "core/check/report.h"

#include <QSet>

namespace es {

/// One line of Check's list.
struct CheckRow
{
    /// A group folds the checks that follow it.
    enum class Kind { Heading, Group, Check };

    CheckResult::Status status() const;

    Kind kind;
    /// Stays the same while a check runs, and from one check to the next.
    QString key;
    QString title;
    QString detail = {};
    bool isInGroup = false;

    /// The rest is for Kind::Check: a finding, or a check that has none.
    CheckResult result = {};
    std::optional<Finding> finding = {};
    /// The place, relative to the project's folder.
    QString place = {};
};

/// The problems by area, then what was not tested, then the passes. `unfolded` has the keys of the groups
/// whose checks are listed.
std::vector<CheckRow> checkRowsOf(const CheckReport &report, const QSet<QString> &unfolded);

} // namespace es
