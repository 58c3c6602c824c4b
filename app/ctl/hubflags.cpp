#include "hubflags.h"

#include "options.h"

#include "core/base/platform.h"
#include "core/base/text.h"
#include "core/client/connection.h"
#include "core/contents/leaks.h"

#include <QCoreApplication>
#include <QTimer>

#include <CLI/CLI.hpp>

namespace es::cli {

void HubFlags::declare(CLI::App &command)
{
    command.add_option("--timeout", seconds, "Seconds that the Hub may be silent; 0 for no limit")
        ->check(numberFrom(0.0, limits::longestSeconds))
        ->capture_default_str();
}

HubAccess HubFlags::access() const
{
    HubAccess access = HubAccess::fromVariables();
    access.patience = fromSeconds(seconds);
    return access;
}

void SettingFlags::declare(CLI::App &command, const std::string &variableFlag, const std::string &secretFlag)
{
    command.add_flag("--private", isPrivate, "Make the Space private, as a new one is anyway")
        ->excludes(command.add_flag("--public", isPublic, "Make the Space public"));
    addText(command, "-H,--hardware", hardware, "Such as cpu-basic or t4-small");
    addTexts(command, variableFlag, variables, "A variable of the Space, which visitors can read")
        ->type_name("KEY=VALUE");
    addTexts(command, secretFlag, secrets, "A secret of the Space; KEY alone takes our own variable's value")
        ->type_name("KEY[=VALUE]");
}

Result<SpaceSettings> SettingFlags::settings() const
{
    SpaceSettings made{isPrivate || isPublic ? std::optional(isPrivate) : std::nullopt, hardware.trimmed()};
    for (const QString &pair : variables) {
        const QString name = pair.section('=', 0, 0).trimmed();
        if (!pair.contains('=') || !checkVariableName(name))
            return fail(ErrorCode::Usage,
                        "-e takes KEY=VALUE, where KEY has letters, digits and underscores.");
        made.variables.insert(name, pair.section('=', 1));
    }
    for (qsizetype index = 0; index < secrets.size(); ++index) {
        const QString name = secrets[index].section('=', 0, 0).trimmed();
        const QString value = secrets[index].contains('=') ? secrets[index].section('=', 1)
                                                           : qEnvironmentVariable(qPrintable(name));
        // What stands in the place of a name may be the secret itself.
        if (!checkVariableName(name) || value.isEmpty()) {
            return fail(ErrorCode::Usage,
                        compose("The secret in place %1 on the command line has no value.", index + 1),
                        "Write KEY=VALUE, or KEY alone with the value in the variable KEY.");
        }
        made.secrets.insert(name, value);
    }
    return checkPublicVariables(made.variables).map([&] { return made; });
}

int runWithHub(const HubFlags &flags, const std::function<void(HubClient &, const Callback<> &)> &work)
{
    HubClient hub(flags.access(), nullptr);
    QObject::connect(&hub, &HubHttp::noted, printProgress);
    platform::onStopSignal(&hub, [&hub](platform::StopSignal) { hub.cancel(); });
    QTimer::singleShot(0, &hub, [&] {
        work(hub, [&hub](const Result<> &outcome) {
            const int code = outcome ? Success : report(outcome.error());
            QCoreApplication::exit(!outcome && hub.isCancelled() ? Interrupted : code);
        });
    });
    return QCoreApplication::exec();
}

} // namespace es::cli
