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
    /// These variables override the manifest's. A new Space is private unless the settings say otherwise.
    SpaceSettings settings = {};
    /// Replaces files that this project has not shipped, without asking.
    bool overwrites = false;
    int count = 1;
    bool opensPullRequest = false;
    bool prunes = false;
    /// Globs for further files of the Space to remove.
    QStringList deleted = {};
    bool waits = true;
    /// 0 takes the port from the project.
    int port = 0;
};

/// What the user chose. An empty text takes its default.
struct ShipRequest
{
    /// Fails for choices that are invalid or do not go together. It does not read the project.
    Result<> check() const;

    QString folder = ".";
    Destination destination = Destination::LocalImage;
    QString registry = {};
    /// The tag of the pushed image or, when shipping to a Space, of the local image.
    QString tag = {};
    QString image = {};
    QString baseImage = {};
    QString builderImage = {};
    /// Such as linux/arm64. By default linux/amd64 for a registry, and otherwise this machine's.
    QString platform = {};
    QString context = {};
    QString dockerfile = {};
    /// Each argument is KEY=VALUE.
    QStringList buildArguments = {};
    bool noCache = false;
    bool verify = true;
    /// Continues even if Check fails.
    bool allowsFailures = false;
    bool isDryRun = false;
    /// Whether /web is served. By default it is in a Space, and is not in an image for a registry.
    std::optional<bool> hasInterface = {};
    /// Serves a Python app through envhost. The image of any other project does so anyway.
    bool usesEnvhost = false;

    QString excludeFile = {};
    /// Files to include even though a rule would leave them out.
    QStringList included = {};
    /// Files whose tokens may be sent.
    QStringList allowedTokens = {};
    /// Only writes the build context, into this new folder.
    QString stageFolder = {};
    /// How Check runs the project on this machine.
    RunOptions local = {};
    /// Further secret values, by name, that no file may contain.
    Variables localSecrets = {};

    SpaceRequest space = {};
    HubAccess hub = {};
    /// The Hub user, if already known.
    std::optional<HubUser> user = {};
};

} // namespace es
