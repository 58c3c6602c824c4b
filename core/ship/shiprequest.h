#pragma once

#include "core/hub/hubaccess.h"
#include "core/hub/space.h"
#include "core/runner/runner.h"

namespace es {

enum class Destination { Space, Registry, LocalImage };

/// The choices that only a Space has.
struct SpaceRequest
{
    /// OWNER/NAME, or NAME in the user's account. The project's name by default.
    QString id = {};
    /// Its variables go over the manifest's. A new Space is private unless they say otherwise.
    SpaceSettings settings = {};
    /// Replaces files that this project has not shipped, without asking.
    bool overwrites = false;
    int count = 1;
    bool opensPullRequest = false;
    bool prunes = false;
    /// Globs for further files of the Space to remove.
    QStringList deleted = {};
    bool waits = true;
    /// 0 takes it from the project.
    int port = 0;
};

/// What the user chose. An empty text takes its default.
struct ShipRequest
{
    /// Fails for choices that are wrong or do not go together. It reads no project.
    Result<> check() const;

    QString folder = ".";
    Destination destination = Destination::LocalImage;
    QString registry = {};
    /// Of the image that is pushed, or of the one that stays here when a Space is.
    QString tag = {};
    QString image = {};
    QString baseImage = {};
    QString builderImage = {};
    /// Such as linux/arm64. By default linux/amd64 for a registry, and otherwise this machine's.
    QString platform = {};
    QString context = {};
    QString dockerfile = {};
    /// Each KEY=VALUE.
    QStringList buildArguments = {};
    bool noCache = false;
    bool verify = true;
    /// Goes on whatever Check finds.
    bool allowsFailures = false;
    /// Only plans.
    bool isDryRun = false;
    /// Whether /web is served. By default it is in a Space, and is not in an image for a registry.
    std::optional<bool> hasInterface = {};

    QString excludeFile = {};
    /// Files that a rule would leave out.
    QStringList included = {};
    /// Files whose tokens may be sent.
    QStringList allowedTokens = {};
    /// Only writes the build context, into this new folder.
    QString stageFolder = {};
    /// How Check runs the project on this machine.
    RunOptions local = {};
    /// Further values that no file may hold, by name.
    Variables localSecrets = {};

    SpaceRequest space = {};
    HubAccess hub = {};
    /// If it is known already.
    std::optional<HubUser> user = {};
};

} // namespace es
