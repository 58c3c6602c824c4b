#pragma once

#include "core/base/result.h"

#include <QStringList>

namespace es {

/// What a user names in order to play or serve it.
struct Target
{
    enum class Kind { BuiltIn, Project, Level, Plugin, Url, Docker, Space };

    /// A built-in's name wins over a folder of that name, which can be given as ./name. A folder
    /// without a manifest stands for the one project below it.
    static Result<Target> parse(const QString &text, const QStringList &builtInNames);

    /// Parses back to this target, from any working folder.
    QString text() const;
    /// It has a server of its own.
    bool isRemote() const { return kind == Kind::Url || kind == Kind::Docker || kind == Kind::Space; }
    /// Its server is not started by us, and others may be using it.
    bool isShared() const { return kind == Kind::Url || kind == Kind::Space; }
    /// It is made of files that a save changes.
    bool isEditable() const { return kind == Kind::Project || kind == Kind::Level; }
    /// For a title.
    QString shortName() const;

    Kind kind = Kind::BuiltIn;
    /// A name, an absolute path, an http(s) URL without /ws, an image, or OWNER/NAME.
    QString location;
};

} // namespace es
