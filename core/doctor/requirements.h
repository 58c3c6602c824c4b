#pragma once

#include "core/base/task.h"
#include "core/hub/hubaccess.h"

namespace es {

struct DoctorOptions
{
    /// The interpreter that the user chose; empty for python3.
    QString python = {};
    HubAccess hub = HubAccess::fromVariables();
    /// Whether to verify the token with the Hub. If false, having a token is enough.
    bool asksHub = true;
    /// A token is in the keychain. Reading it may prompt for a password.
    bool hasStoredToken = false;
    /// The timeout for each requirement. An engine on another machine can be silent for minutes.
    std::chrono::milliseconds timeout = std::chrono::seconds(15);
};

/// Something outside EnvStudio that one of its features depends on.
struct Requirement
{
    /// "Needed for C++ projects."
    QString reason() const { return "Needed for " + purpose + '.'; }

    /// Names the requirement on the command line and in JSON.
    QString id;
    QString title;
    /// The phrase that follows "Needed for" in reason().
    QString purpose;
    /// Gives a few words on what is there, or an error whose hint says how to fix it.
    Task<QString> (*probe)(DoctorOptions);
};

const std::vector<Requirement> &allRequirements();

} // namespace es
