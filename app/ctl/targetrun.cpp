#include "targetrun.h"

#include "app/host/builtins.h"
#include "core/base/platform.h"
#include "core/base/text.h"
#include "core/project/openappfile.h"
#include "core/runner/projectrunner.h"

#include <QCoreApplication>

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
}

void RunFlags::declareVariables(CLI::App &command)
{
    command.add_option("-e,--env", variables, "A variable for a project or container; repeatable")
        ->type_name("KEY=VALUE")
        ->each(setIfForTheBrowser)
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

void awaitJob(Job &job)
{
    QObject::connect(&job, &Job::ended, qApp, [] { QCoreApplication::exit(); });
    platform::onStopSignal(&job, [&job](platform::StopSignal) { job.cancel(); });
    job.start();
    QCoreApplication::exec();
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

Result<Json> parseObject(std::string_view text, const QString &place, ErrorCode code)
{
    Result<Json> value = parseJson(text);
    if (value && value->is_object())
        return value;
    return fail(code, value ? "A JSON object is needed here." : value.error().message,
                R"(Write it like {"action": "DOWN"}, in single quotes for a shell.)", place);
}

Result<Json> parseQuery(const std::vector<std::string> &parameters)
{
    Json query = Json::object();
    for (const std::string &parameter : parameters) {
        const std::size_t equals = parameter.find('=');
        if (equals == 0 || equals == std::string::npos)
            return fail(ErrorCode::Usage, "--query takes KEY=VALUE.");
        Json &value = query[parameter.substr(0, equals)];
        if (value.is_string())
            value = Json::array({value});
        (value.is_array() ? value.emplace_back() : value) = parameter.substr(equals + 1);
    }
    return query;
}

Secrets secretsFromVariables()
{
    Secrets secrets;
    const QProcessEnvironment variables = QProcessEnvironment::systemEnvironment();
    const QString prefix = Secrets::variableFor({});
    for (const QString &name : variables.keys()) {
        if (name.startsWith(prefix))
            secrets.set(name.mid(prefix.size()).toLower(), variables.value(name).toStdString());
    }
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

Result<> TargetRun::prepare(const QString &target, const ConnectionFlags &flags, NamedBy namedBy)
{
    const BuiltIns known = builtIns();
    const Result<Target> parsed = Target::parse(target, namesOf(known));
    if (!parsed)
        return Failure(parsed.error());
    m_target = *parsed;
    const bool needsTrust = m_target.kind == Target::Kind::Project
                            && Project::open(m_target.location).map(&Project::needsTrust).value_or(false);
    if (namedBy == NamedBy::File
        && (needsTrust || m_target.kind == Target::Kind::Plugin || m_target.kind == Target::Kind::Docker)) {
        return fail(
            ErrorCode::Usage,
            compose("The episode was played on %1, which a file alone may not start.", m_target.text()),
            "Name that target after the file if you trust it.");
    }

    return flags.accessTo(m_target, namedBy == NamedBy::User, *m_secrets)
        .and_then([&](const Access &access) {
            return Runner::create(m_target, known, access.connection, access.options, this);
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
