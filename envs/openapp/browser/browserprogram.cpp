#include "browserprogram.h"

#include "core/base/files.h"
#include "core/base/platform.h"
#include "core/base/text.h"

#include <QStandardPaths>
#include <QUrl>

#include <mutex>

namespace es::openapp {
namespace {

constexpr const char *browserNotFound = "Chromium was not found";

std::mutex choiceMutex;

QString &chosenProgram()
{
    static QString program;
    return program;
}

// Chromium has the protocol on descriptors 3 and 4. A pipe, unlike a port, is closed to other programs.
constexpr const char *browserKeeper = R"(
    profile=$1; shift
    exec 3<&0 4>&2 2>&1 </dev/null
    trap : TERM
    setsid "$@" &
    wait $!
    status=$?
    kill -KILL -$! $! 2>/dev/null
    wait
    rm -rf "$profile" || rm -rf "$profile"
    exit $status
)";

QStringList browserFlags()
{
    const QStringList featuresOff{// One session sees every frame, so a page's frames share a process.
                                  "IsolateOrigins", "IsolateSandboxedIframes", "site-per-process",
                                  // Each keeps an old page alive, or drops input to a new one.
                                  "BackForwardCache", "PaintHolding", "RenderDocument",
                                  // A process that no context would use.
                                  "SpareRendererForSitePerProcess",
                                  // Services that call home.
                                  "AutofillServerCommunication", "MediaRouter", "OptimizationHints",
                                  "Translate"};
    return {
        "--no-first-run",
        "--no-default-browser-check",
        "--disable-features=" + featuresOff.join(','),
        "--disable-site-isolation-trials",
        "--allow-pre-commit-input",

        // Nothing goes out that a page was not allowed to ask for.
        "--disable-background-networking",
        "--disable-breakpad",
        "--disable-component-update",
        "--disable-component-extensions-with-background-pages",
        "--disable-default-apps",
        "--disable-extensions",
        "--disable-sync",
        "--no-pings",
        compose("--proxy-server=%1", deadEndProxy),
        compose("--host-resolver-rules=MAP %1 ^NOTFOUND", QUrl(deadEndProxy).host()),
        "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
        "--webrtc-ip-handling-policy=disable_non_proxied_udp",

        // Every session's page runs as if it were in front, and the same on any machine.
        "--disable-background-timer-throttling",
        "--disable-backgrounding-occluded-windows",
        "--disable-renderer-backgrounding",
        "--disable-smooth-scrolling",
        "--disable-popup-blocking",
        "--disable-gpu",
        "--disable-partial-raster",
        "--force-color-profile=srgb",
        "--lang=en-US",
        "--mute-audio",

        "--password-store=basic",
        // A container's /dev/shm has 64 MB.
        "--disable-dev-shm-usage",
    };
}

} // namespace

void chooseBrowser(const QString &program)
{
    const std::scoped_lock lock(choiceMutex);
    chosenProgram() = program.trimmed();
}

Result<QString> findBrowser(bool headless)
{
    const std::scoped_lock lock(choiceMutex);
    const QString hint =
        compose("Install it with \"sudo apt install %1\", or name the program in the variable "
                "ENVSTUDIO_CHROMIUM.",
                headless ? "chromium-headless-shell" : "chromium");
    const QString named =
        chosenProgram().isEmpty() ? qEnvironmentVariable("ENVSTUDIO_CHROMIUM").trimmed() : chosenProgram();
    if (!named.isEmpty()) {
        if (QString found = QStandardPaths::findExecutable(named.contains('/') ? absolutePath(named) : named);
            !found.isEmpty())
            return found;
        return fail(ErrorCode::NotFound, compose("%1: \"%2\" is not a program.", browserNotFound, named),
                    hint);
    }
    // The shell opens a page several times faster than the whole browser, but has no window.
    QStringList names =
        headless ? QStringList{"chromium-headless-shell", "chrome-headless-shell"} : QStringList();
    names += {"chromium", "chromium-browser", "google-chrome-stable", "google-chrome"};
    for (const QString &name : std::as_const(names)) {
        if (QString found = QStandardPaths::findExecutable(name); !found.isEmpty())
            return found;
    }
    return fail(ErrorCode::NotFound, compose("%1 on PATH.", browserNotFound), hint);
}

bool saysBrowserIsMissing(const QString &message)
{
    return message.contains(browserNotFound);
}

Command browserCommand(const Launch &launch, const QString &profile)
{
    Command command{platform::shell(), {"-c", browserKeeper, "envstudio-browser", profile, launch.program}};
    command.arguments += browserFlags() << "--remote-debugging-pipe" << "--no-startup-window"
                                        << "--user-data-dir=" + profile;
    if (launch.headless)
        command.arguments.append("--headless");
    if (!launch.sandboxed)
        command.arguments.append("--no-sandbox");
    command.variables.insert("TZ", "UTC");
    command.variables.insert("LANGUAGE", "en_US");
    command.variables.insert("XDG_CONFIG_HOME", profile);
    // Chromium puts a socket there, whose path may have 107 bytes.
    constexpr qsizetype longestFolder = 60;
    command.variables.insert("TMPDIR", profile.toUtf8().size() <= longestFolder ? profile : "/tmp");
    return command;
}

Command screenshotCommand(const Launch &launch, const QString &profile, const QUrl &page, QSize size,
                          const QString &path)
{
    Command command{launch.program, browserFlags()};
    command.arguments << "--headless" << "--user-data-dir=" + profile << "--proxy-bypass-list=<-loopback>"
                      << "--hide-scrollbars" << "--default-background-color=00000000" << "--timeout=5000"
                      << compose("--window-size=%1,%2", size.width(), size.height())
                      << "--screenshot=" + path;
    if (!launch.sandboxed)
        command.arguments.append("--no-sandbox");
    command.arguments.append(page.toString(QUrl::FullyEncoded));
    command.variables.insert("XDG_CONFIG_HOME", profile);
    return command;
}

} // namespace es::openapp
