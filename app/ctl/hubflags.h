#pragma once

#include "app/host/commandline.h"
#include "core/base/durations.h"
#include "core/hub/hubclient.h"

namespace es::cli {

/// The flag of every command that talks to the Hub.
struct HubFlags
{
    void declare(CLI::App &command);
    HubAccess access() const;

    double seconds = toSeconds(limits::replyTime);
};

/// The flags for a Space's settings, which push and fork spell differently.
struct SettingFlags
{
    void declare(CLI::App &command, const std::string &variableFlag, const std::string &secretFlag);
    /// Errors never quote a value.
    Result<SpaceSettings> settings() const;

    bool isPrivate = false;
    bool isPublic = false;
    QString hardware;
    QStringList variables;
    QStringList secrets;
};

/// Runs `work` until it is done or Ctrl+C has cancelled it, and returns the exit code.
int runWithHub(const HubFlags &flags, const std::function<void(HubClient &, const Callback<> &done)> &work);

} // namespace es::cli
