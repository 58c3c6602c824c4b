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
    /// A word, or the start of one that goes on with an argument.
    QString name;
    /// Empty if the studio does not list it.
    QString title = {};
    QString advice = {};
    /// Of the argument: its placeholder in a usage line, and an example for a form.
    QString argument = {};
    QString example = {};
    PolicySettings::Kind kind = PolicySettings::Kind::Plain;
};

/// The rows of policies.def.
const std::vector<PolicyType> &policyTypes();
/// Null if `text` names no policy.
const PolicyType *policyTypeOf(const QString &text);
/// With what may have been meant, and what there is.
Failure unknownPolicy(const QString &text);

} // namespace es
