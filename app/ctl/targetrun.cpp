#include "targetrun.h"

#include "app/host/builtins.h"
#include "core/base/platform.h"
#include "core/base/text.h"
#include "core/runner/projectrunner.h"

#include <QCoreApplication>

#include <CLI/CLI.hpp>

namespace es::cli {

void RunFlags::declare(CLI::App &command)
{
    command.add_option("--python", python, "Run a Python project with this interpreter, and install nothing")
        ->envname("ENVSTUDIO_PYTHON")
        ->type_name("PATH");
    command.add_option("-e,--env", variables, "A variable for a project or container; repeatable")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
    command
        .add_option("--secret", secrets,
                    "The same from our own variable of that name, kept out of logs and episodes")
        ->type_name("KEY")
        ->allow_extra_args(false);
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
    for (const std::string &name : secrets) {
        if (!checkVariableName(toQString(name)))
            return fail(ErrorCode::Usage,
                        "--secret takes only a variable's name, since other users can read a command line.");
        const QString value = qEnvironmentVariable(name.c_str());
        if (value.isEmpty())
            return fail(
                ErrorCode::Usage,
                compose("The variable %1 is not set, and --secret takes its value from there.", name));
        made.variables.insert(toQString(name), value);
        known.set(toQString(name), value.toStdString());
    }
    return made;
}

void followRunner(const Runner &runner, const Secrets &secrets)
{
    QObject::connect(&runner, &Runner::logged,
                     [&secrets](const QString &line) { printProgress(secrets.scrubbed(line)); });
    if (const auto *project = qobject_cast<const ProjectRunner *>(&runner)) {
        QObject::connect(project, &ProjectRunner::problemFound, [&secrets](const Problem &problem) {
            if (problem.isWarning)
                printProgress("warning: " + secrets.scrubbed(problem.error.summary()));
        });
    }
}

void ConnectionFlags::declare(CLI::App &command)
{
    run.declare(command);
    const auto seconds = CLI::Range(0.0, Connection::longestSeconds).description("");
    command.add_option(
        "--token", token,
        "A bearer token for a URL or Space; ENVSTUDIO_TOKEN or HF_TOKEN keeps it off the command line");
    command.add_option("-H,--header", headers, "A header for a URL; repeatable")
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

Result<> TargetRun::prepare(const QString &target, const ConnectionFlags &flags, NamedBy namedBy)
{
    QStringList lines;
    std::ranges::transform(flags.headers, std::back_inserter(lines), toQString<std::string>);
    const QString token = flags.token                ? toQString(*flags.token)
                          : namedBy == NamedBy::User ? qEnvironmentVariable("ENVSTUDIO_TOKEN")
                                                     : QString();
    const Result<Headers> headers = parseHeaders(token, lines);
    if (!headers)
        return Failure(headers.error());
    const BuiltIns known = builtIns();
    const Result<Target> parsed = Target::parse(target, namesOf(known));
    if (!parsed)
        return Failure(parsed.error());
    m_target = *parsed;
    const bool hasCode = m_target.kind == Target::Kind::Project
                         && Project::open(m_target.location).map(&Project::hasCode).value_or(false);
    if (namedBy == NamedBy::File
        && (hasCode || m_target.kind == Target::Kind::Plugin || m_target.kind == Target::Kind::Docker)) {
        return fail(
            ErrorCode::Usage,
            compose("The episode was played on %1, whose code a file alone may not start.", m_target.text()),
            "Name that target after the file if you trust it.");
    }

    Connection connection{{}, fromSeconds(flags.replySeconds), fromSeconds(flags.startSeconds)};
    if (m_target.kind == Target::Kind::Url)
        connection.headers = *headers;
    m_secrets->learnHeaders(connection.headers);
    return flags.run.options(*m_secrets)
        .and_then([&](RunOptions options) {
            options.hub = HubAccess::fromVariables();
            options.hub.patience = connection.replyTime;
            if (flags.token) {
                options.hub.token = token.trimmed();
                options.hub.tokenSource = "--token";
            }
            return Runner::create(m_target, known, connection, options, this);
        })
        .map([this](Owned<Runner> runner) { m_runner = std::move(runner); });
}

int TargetRun::run(std::function<void(EnvClient &, const EpisodeHeader &)> begin)
{
    followRunner(*m_runner, *m_secrets);
    connect(m_runner.get(), &Runner::ready, this, [this, begin = std::move(begin)] {
        m_client = m_runner->createClient(this);
        m_client->open([this, begin](const Result<Description> &opened) {
            if (!opened)
                return finish(report(opened.error()));
            m_secrets->learnFields(opened->schemas);
            begin(*m_client, {m_target.text(), m_target.shortName(), *opened});
        });
    });
    connect(m_runner.get(), &Runner::failed, this,
            [this](const Error &error) { finish(report(m_secrets->scrubbed(error))); });
    connect(m_runner.get(), &Runner::stopped, this, [this] { QCoreApplication::exit(*m_exitCode); });
    platform::onStopSignal(this, [this](platform::StopSignal) { finish(Interrupted); });
    m_runner->start();
    return QCoreApplication::exec();
}

void TargetRun::finish(int code)
{
    if (m_exitCode)
        return;
    m_exitCode = code;
    m_client.reset();
    disconnect(m_runner.get(), &Runner::ready, this, nullptr);
    m_runner->stop();
}

Result<SharedEpisode> openEpisodeFile(const std::string &path)
{
    Result<SharedEpisode> episode = Episode::open(toQString(path));
    if (!episode || !(*episode)->flaw())
        return episode;
    const Episode::Flaw &flaw = *(*episode)->flaw();
    if (!flaw.isTornEnd)
        return Failure(flaw.error);
    printProgress("warning: " + flaw.error.summary());
    return episode;
}

} // namespace es::cli
