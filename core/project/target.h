#pragma once

#include "project.h"

#include <QStringList>

namespace es {

/// What sets one kind of target apart. targetkinds.def has one for each.
struct TargetKind
{
    const char *caption = "";
    /// What users write before its location.
    const char *prefix = "";
    /// It has a server of its own.
    bool isRemote = false;
    /// We do not start its server, and others may be using it.
    bool isShared = false;
    /// It is made of files that a save changes.
    bool isEditable = false;
    /// Starting it always runs somebody's code on this machine. Of a project, its manifest tells that.
    bool isUsersCode = false;
    /// Its address is the user's own choice, so the user's token and headers may go there.
    bool takesHeaders = false;
    /// It is found through the Hub, where it may be private.
    bool needsHubToken = false;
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

    /// Parses back to this target, from any working folder.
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
    /// Reads the manifest. Nothing for another kind of target, or if that fails.
    std::optional<Project> readProject() const;
    /// For a title.
    QString shortName() const;

    Kind kind = Kind::BuiltIn;
    /// A name, an absolute path, an http(s) URL without /ws, an image, or OWNER/NAME.
    QString location;
};

} // namespace es
