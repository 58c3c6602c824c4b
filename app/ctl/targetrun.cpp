#include "targetrun.h"

#include "app/host/builtins.h"
#include "core/base/platform.h"
#include "core/base/text.h"

#include <QCoreApplication>

#include <CLI/CLI.hpp>

namespace es::cli {

void ConnectionFlags::declare(CLI::App &command)
{
    const auto seconds = CLI::Range(0.0, Connection::longestSeconds).description("");
    command.add_option("--token", token,
                       "A bearer token for a URL; ENVSTUDIO_TOKEN keeps it off the command line");
    command.add_option("-H,--header", headers, "A header for a URL; repeatable")
        ->type_name("'NAME: VALUE'")
        ->allow_extra_args(false);
    command.add_option("--timeout", replySeconds, "Seconds to wait for a reply; 0 for no limit")
        ->check(seconds)
        ->capture_default_str();
    command.add_option("--start-timeout", startSeconds, "Seconds to wait for a container; 0 for no limit")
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
    if (namedBy == NamedBy::File
        && (m_target.kind == Target::Kind::Plugin || m_target.kind == Target::Kind::Docker)) {
        return fail(
            ErrorCode::Usage,
            compose("The episode was played on %1, whose code a file alone may not start.", m_target.text()),
            "Name that target after the file if you trust it.");
    }

    Connection connection{{}, fromSeconds(flags.replySeconds), fromSeconds(flags.startSeconds)};
    if (m_target.kind == Target::Kind::Url)
        connection.headers = *headers;
    m_secrets->learnHeaders(connection.headers);
    return Runner::create(m_target, known, connection, this).map([this](Owned<Runner> runner) {
        m_runner = std::move(runner);
    });
}

int TargetRun::run(std::function<void(EnvClient &, const EpisodeHeader &)> begin)
{
    connect(m_runner.get(), &Runner::logged, this, printProgress);
    connect(m_runner.get(), &Runner::ready, this, [this, begin = std::move(begin)] {
        m_client = m_runner->createClient(this);
        m_client->open([this, begin](const Result<Description> &opened) {
            if (!opened)
                return finish(report(opened.error()));
            m_secrets->learnFields(opened->schemas);
            begin(*m_client, {m_target.text(), m_target.shortName(), *opened});
        });
    });
    connect(m_runner.get(), &Runner::failed, this, [this](const Error &error) { finish(report(error)); });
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
