#pragma once

#include "core/base/result.h"

namespace es {

/// Puts envhost in front of the Python app in an image, in place of uvicorn's own server.
struct HostedImage
{
    /// Adds two stages to `dockerfile`. Fails unless its command is a plain call of uvicorn.
    Result<QString> applyTo(QString dockerfile) const;

    /// The base of the stage that builds envhost. Empty for Debian 12.
    QString builder;
    int port = 0;
    /// As workerCount() reads it.
    QString workers;
};

} // namespace es
