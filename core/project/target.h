#pragma once

#include "project.h"

#include <QStringList>

namespace es {

/// What sets one kind of target apart. targetkinds.def has one for each.
struct TargetKind
{
    const char *caption = "";
    /// The prefix that users write before the target's location.
    const char *prefix = "";
    /// The target has its own server.
    bool isRemote = false;
    /// EnvStudio does not start the target's server, and others may be using it.
    bool isShared = false;
    /// The target consists of files that the user can edit.
    bool isEditable = false;
    /// Starting the target always runs user code on this machine. For a project, the manifest decides.
    bool isUsersCode = false;
    /// The user chose the target's address, so the user's token and headers may be sent there.
    bool takesHeaders = false;
    /// The target is looked up on the Hub, where it may be private.
    bool needsHubToken = false;
    /// Names the project in resources/adapters that serves a Python package's environment of this kind.
    const char *adapter = nullptr;
};

/// What a user names in order to play or serve it.
struct Target
{
    enum class Kind {
#define ES_TARGET_KIND(name, ...) name,
#include "targetkinds.def"
#undef ES_TARGET_KIND
    };

    static Target ofProject(const QString &folder) { return {Kind::Project, folder}; }

    /// A built-in's name wins over a folder of that name, which can be given as ./name. A folder
    /// without a manifest stands for the one project below it.
    static Result<Target> parse(const QString &text, const QStringList &builtInNames);

    /// Returns text that parse() turns back into this target, from any working folder.
    QString text() const;
    const TargetKind &traits() const;
    bool isRemote() const { return traits().isRemote; }
    bool isShared() const { return traits().isShared; }
    bool isEditable() const { return traits().isEditable; }
    bool isBuiltIn() const { return kind == Kind::BuiltIn; }
    bool isPlugin() const { return kind == Kind::Plugin; }
    bool isUrl() const { return kind == Kind::Url; }
    /// Each of these three is empty for a target of another kind.
    QString projectFolder() const { return kind == Kind::Project ? location : QString(); }
    QString levelFile() const { return kind == Kind::Level ? location : QString(); }
    QString image() const { return kind == Kind::Docker ? location : QString(); }
    /// The folder of the project that runs the target: the user's own, or an adapter's in the cache. Empty if
    /// there is none.
    QString manifestFolder() const;
    /// Reads the manifest in manifestFolder(). Returns nullopt if there is none, or if that fails.
    std::optional<Project> readProject() const;
    /// A short name for use in titles.
    QString shortName() const;

    Kind kind = Kind::BuiltIn;
    /// A name, an absolute path, an http(s) URL without /ws, an image, OWNER/NAME, a dataset, or a Gymnasium
    /// id.
    QString location;
};

/// The folder that has a folder for each adapter, and in that a project for each of its environments.
QString adaptersFolder();

} // namespace es
