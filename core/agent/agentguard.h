#pragma once

#include "core/operations/field.h"
#include "core/project/target.h"

#include <set>

namespace es {

/// What a coding agent may do only if the user has said so.
enum class Allowance { Publishing, Models, Programs, Secrets, Interpreters, Remote };

/// In enum order, as --allow takes them.
QStringList allowanceNames();

/// Keeps a coding agent's calls inside one folder, and within what the user has allowed.
struct AgentGuard
{
    bool allows(Allowance allowance) const { return allowed.contains(allowance); }
    /// Checks the values of a call, and gives them with each target, path and run spelt out in full.
    Result<FieldValues> admit(const Fields &fields, FieldValues given) const;

    /// A real path. It is also the working folder.
    QString root;
    std::set<Allowance> allowed = {};

private:
    Result<> require(Allowance allowance, const QString &what) const;
    Result<QString> admitPath(const QString &path) const;
    Result<QString> admitTarget(const QString &text) const;
    Result<> admitKeysOf(const Project &project) const;
    Result<QString> admitRun(const QString &named) const;
    Result<QString> admitPolicy(const QString &text) const;
    Result<QString> admitValue(const Field &field, const QString &value) const;
};

} // namespace es
