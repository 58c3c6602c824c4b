#pragma once

#include "core/base/childprocess.h"
#include "core/base/result.h"

#include <QSize>
#include <QUrl>

namespace es::openapp {

/// Sets the program for new browsers, overriding ENVSTUDIO_CHROMIUM. An empty string restores the search.
void chooseBrowser(const QString &program);
/// Returns the browser's path, or an error that says how to install Chromium.
Result<QString> findBrowser(bool headless);
/// Recognises findBrowser()'s error by its text, since error codes cross neither the ABI nor the wire.
bool saysBrowserIsMissing(const QString &message);

struct Launch
{
    QString program;
    bool headless = true;
    bool sandboxed = true;
};

/// Runs Chromium with the protocol on standard input and error, and its log on standard output. However
/// Chromium or this process ends, all of Chromium's processes are killed and `profile` is removed.
Command browserCommand(const Launch &launch, const QString &profile);

/// Runs Chromium once, to save a picture of a local page. Every address leads to the dead end.
Command screenshotCommand(const Launch &launch, const QString &profile, const QUrl &page, QSize size,
                          const QString &path);

/// A proxy that cannot be found: what is sent to it never leaves the browser.
inline constexpr const char *deadEndProxy = "http://dead-end.invalid";

} // namespace es::openapp
