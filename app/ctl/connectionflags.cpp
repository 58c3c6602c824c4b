#include "connectionflags.h"

#include "options.h"
#include "questions.h"

#include "core/base/text.h"
#include "core/project/openappfile.h"

#include <CLI/CLI.hpp>

namespace es::cli {
namespace {

/// A browser environment runs in this very process, and reads its variables here.
void setIfForTheBrowser(const std::string &pair)
{
    const QString name = toQString(pair).section('=', 0, 0);
    if (isOpenAppVariable(name))
        qputenv(qPrintable(name), toQString(pair).section('=', 1).toLocal8Bit());
}

} // namespace

void RunFlags::declare(CLI::App &command)
{
    command.add_option("--python", python, "Run a Python project with this interpreter, and install nothing")
        ->envname("ENVSTUDIO_PYTHON")
        ->type_name("PATH");
    declareVariables(command);
    addTexts(command, "--no-secret", withheld,
             "Withhold that variable of ours from a project that may need it")
        ->type_name("KEY");
}

void RunFlags::declareInPlace(CLI::App &command)
{
    command.add_flag("--in-place", isInPlace, "Play in the project's own folder, and not on a private copy");
}

void RunFlags::declareVariables(CLI::App &command)
{
    command.add_option("-e,--env", variables, "A variable for a project or container; repeatable")
        ->type_name("KEY=VALUE")
        ->each(setIfForTheBrowser)
        ->allow_extra_args(false);
    addTexts(command, "--secret", secrets,
             "Pass our own variable of that name, and keep it out of logs and episodes")
        ->type_name("KEY");
}

Result<RunOptions> RunFlags::options(Secrets &known) const
{
    RunOptions made{toQString(python)};
    for (const std::string &pair : variables) {
        const QString name = toQString(pair).section('=', 0, 0);
        if (pair.find('=') == std::string::npos || !checkVariableName(name))
            return fail(ErrorCode::Usage,
                        "--env takes KEY=VALUE, where KEY has letters, digits and underscores.");
        made.variables.insert(name, toQString(pair).section('=', 1));
    }
    return answersFromFlags(secrets, withheld, "--secret").map([&](const SecretAnswers &answers) {
        for (const QString &name : secrets) {
            made.variables.insert(name, qEnvironmentVariable(qPrintable(name)));
            known.set(name, made.variables[name].toStdString());
        }
        made.secretAnswers = answers;
        made.isInPlace = isInPlace;
        return made;
    });
}

void ConnectionFlags::declare(CLI::App &command)
{
    run.declare(command);
    const auto seconds = numberFrom(0.0, limits::longestSeconds);
    command.add_option(
        "--token", token,
        "A bearer token for a URL or Space; ENVSTUDIO_TOKEN or HF_TOKEN keeps it off the command line");
    // The openenv command has given -H another meaning for some commands.
    command
        .add_option(command.get_option_no_throw("-H") ? "--header" : "-H,--header", headers,
                    "A header for a URL; repeatable")
        ->type_name("'NAME: VALUE'")
        ->allow_extra_args(false);
    command.add_option("--timeout", replySeconds, "Seconds to wait for a reply; 0 for no limit")
        ->check(seconds)
        ->capture_default_str();
    command
        .add_option("--start-timeout", startSeconds,
                    "Seconds to wait for a project, container or Space to start; 0 for no limit")
        ->check(seconds)
        ->capture_default_str();
}

Secrets secretsFromVariables()
{
    Secrets secrets;
    secrets.readVariables();
    return secrets;
}

Result<Access> ConnectionFlags::accessTo(const Target &target, bool readsTokenVariable, Secrets &known) const
{
    QStringList lines;
    std::ranges::transform(headers, std::back_inserter(lines), toQString<std::string>);
    const QString bearer = token                ? toQString(*token)
                           : readsTokenVariable ? qEnvironmentVariable("ENVSTUDIO_TOKEN")
                                                : QString();
    Connection connection{{}, fromSeconds(replySeconds), fromSeconds(startSeconds)};
    return parseHeaders(bearer, lines)
        .and_then([&](const Headers &parsed) {
            if (target.kind == Target::Kind::Url)
                connection.headers = parsed;
            known.learnHeaders(connection.headers);
            return run.options(known);
        })
        .map([&](RunOptions options) {
            options.hub = HubAccess::fromVariables();
            options.hub.patience = connection.replyTime;
            if (token) {
                options.hub.token = bearer.trimmed();
                options.hub.tokenSource = "--token";
            }
            return Access{connection, options};
        });
}

} // namespace es::cli
