#pragma once

#include "core/base/task.h"
#include "core/hub/hubaccess.h"

namespace es {

struct DoctorOptions
{
    /// The interpreter that the user chose; empty for python3.
    QString python = {};
    HubAccess hub = HubAccess::fromVariables();
    /// Otherwise a token counts without being tried.
    bool asksHub = true;
    /// In the keychain, which may want a password to be read.
    bool hasStoredToken = false;
    /// For each requirement. An engine on another machine can be silent for minutes.
    std::chrono::milliseconds timeout = std::chrono::seconds(15);
};

/// Something outside EnvStudio that one of its features depends on.
struct Requirement
{
    /// "Needed for C++ projects."
    QString reason() const { return "Needed for " + purpose + '.'; }

    /// For the command line and JSON.
    QString id;
    QString title;
    /// Completes reason().
    QString purpose;
    /// Gives a few words on what is there, or an error whose hint says how to fix it.
    Task<QString> (*probe)(DoctorOptions);
};

const std::vector<Requirement> &allNeeds();

} // namespace es
