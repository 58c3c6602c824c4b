#pragma once

#include "core/base/result.h"

namespace es {

/// A Gymnasium environment, as `gym:` and `--source` name it.
struct GymSource
{
    /// An id such as `CartPole-v1` or `ALE/Pong-v5`, `module:ID`, or `module:Class`.
    static Result<GymSource> parse(const QString &text);

    /// What it needs beside Gymnasium's toy problems: "minigrid", "atari", "box2d", "mujoco" or "plain".
    QString family() const;
    /// The Python packages that it needs, OpenEnv included.
    QStringList requirements() const;
    /// The first part of `module`, or empty for a plain id.
    QString topModule() const
    {
        return text.contains(':') ? text.section(':', 0, 0).section('.', 0, 0) : QString();
    }

    QString text;
};

} // namespace es
