#pragma once

#include "core/base/childprocess.h"
#include "core/base/result.h"

namespace es::openapp {

/// The program for browsers that start from now on, over ENVSTUDIO_CHROMIUM. Empty searches again.
void chooseBrowser(const QString &program);
/// A path. The error says how to install Chromium.
Result<QString> findBrowser(bool headless);
/// Knows that error by its text, since its code crosses neither the ABI nor the wire.
bool saysBrowserIsMissing(const QString &message);

struct Launch
{
    QString program;
    bool headless = true;
    bool sandboxed = true;
};

/// Runs Chromium with the protocol on standard input and error, and its log on standard output. However it
/// or we end, all of its processes are killed and `profile` is removed.
Command browserCommand(const Launch &launch, const QString &profile);

/// A proxy that cannot be found: what is sent to it never leaves the browser.
inline constexpr const char *deadEndProxy = "http://dead-end.invalid";

} // namespace es::openapp
