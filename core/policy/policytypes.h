#pragma once

#include "policy.h"

namespace es {

/// One way of choosing actions, as --policy and the studio offer it.
struct PolicyType
{
    bool takesArgument() const { return !name.back().isLetter(); }
    /// What comes before the argument. An address is its own argument.
    QString prefix() const { return kind == PolicySettings::Kind::Address ? QString() : name; }

    Result<PreparedPolicy> (*prepare)(const PolicyRequest &);
    /// The whole name, or the prefix that an argument follows.
    QString name;
    /// Empty if the studio does not list it.
    QString title = {};
    QString advice = {};
    /// The argument's placeholder in a usage line, and an example of it for a form.
    QString argument = {};
    QString example = {};
    PolicySettings::Kind kind = PolicySettings::Kind::Plain;
};

/// The rows of policies.def.
const std::vector<PolicyType> &policyTypes();
/// Null if `text` names no policy.
const PolicyType *policyTypeOf(const QString &text);
/// The error suggests what may have been meant, and lists the policies.
Failure unknownPolicy(const QString &text);

} // namespace es
