#include "composejob.h"

#include "core/base/durations.h"
#include "core/base/text.h"
#include "core/runner/docker.h"
#include "core/server/serveroptions.h"

#include <QTimer>

namespace es {

std::vector<AsyncStep> ComposeJob::steps()
{
    const auto inspect = [this](const Callback<> &done) {
        inspectImage(onSuccess(done, [done](bool) { done({}); }));
    };
    const auto write = [this](const Callback<> &done) {
        if (!QHostAddress(request().host).isLoopback() && request().token.isEmpty()) {
            warn(
                compose("There is no token, so whoever can reach port %1 can use the environment. To require "
                        "one, set %2.",
                        request().port, serverTokenVariable));
        }
        writeFiles(done);
    };
    if (request().aim == DeployRequest::Aim::Write)
        return {inspect, write};

    const auto lookAround = [this](const Callback<> &done) {
        listContainers({}, onSuccess(done, [this, done](const QStringList &found) {
                           m_isFirst = found.isEmpty() && request().aim == DeployRequest::Aim::Apply;
                           if (!found.isEmpty() || m_isFirst)
                               return done({});
                           done(fail(ErrorCode::NotFound,
                                     compose("Nothing named %1 is deployed here.", request().chosenName()),
                                     "\"docker ps --filter label=envstudio.deployment\" lists what is."));
                       }));
    };
    if (request().aim == DeployRequest::Aim::Remove)
        return {lookAround, std::bind_front(&ComposeJob::takeDown, this)};
    return {lookAround,
            std::bind_front(&ComposeJob::findCompose, this,
                            QList<Command>{docker::command({"compose"}), {"docker-compose"}}),
            std::bind_front(&ComposeJob::fetchImage, this, request().image),
            std::bind_front(&ComposeJob::fetchImage, this, request().proxyImage),
            inspect,
            write,
            std::bind_front(&ComposeJob::bringUp, this),
            [this](const Callback<> &done) { request().waits ? awaitReplicas(0, done) : done({}); }};
}

void ComposeJob::cleanUp(const std::function<void()> &done)
{
    if (m_isFirst && !url().isEmpty())
        takeDown([done](const Result<> &) { done(); });
    else
        done();
}

void ComposeJob::engine(const QStringList &arguments, const Callback<QStringList> &done)
{
    execute(docker::command(arguments), Output::Hidden, onSuccess(done, [done](const ProcessExit &exit) {
                if (exit.succeeded())
                    done(exit.output);
                else
                    done(Failure(docker::explain(docker::Operation::Connect, exit)));
            }));
}

void ComposeJob::listContainers(const QString &service, const Callback<QStringList> &done)
{
    QStringList arguments{"ps", "--all", "--quiet", "--filter",
                          "label=envstudio.deployment=" + request().chosenName()};
    if (!service.isEmpty())
        arguments << "--filter" << "label=com.docker.compose.service=" + service;
    engine(arguments, done);
}

void ComposeJob::findCompose(QList<Command> candidates, const Callback<> &done)
{
    if (candidates.isEmpty()) {
        return done(fail(ErrorCode::Unavailable, "Docker Compose is not installed.",
                         "On Debian, run: sudo apt install docker-compose"));
    }
    m_compose = candidates.takeFirst();
    execute({m_compose.program, m_compose.arguments + QStringList{"version"}}, Output::Hidden,
            onSuccess(done, [this, candidates, done](const ProcessExit &exit) {
                exit.succeeded() ? done({}) : findCompose(candidates, done);
            }));
}

void ComposeJob::fetchImage(const QString &name, const Callback<> &done)
{
    const auto explainPull = [this, name, done](const ProcessExit &pulled) {
        if (pulled.succeeded())
            return done({});
        Error error = docker::explain(docker::Operation::Pull, pulled, name);
        if (name != request().image)
            error.hint = "It is the proxy. Any image with HAProxy 2.6 or later will do: see --proxy-image.";
        done(Failure(error));
    };
    execute(docker::inspectCommand(name), Output::Hidden,
            onSuccess(done, [this, name, done, explainPull](const ProcessExit &found) {
                if (found.succeeded())
                    return done({});
                execute(docker::command({"pull", name}), Output::Logged, onSuccess(done, explainPull));
            }));
}

void ComposeJob::bringUp(const Callback<> &done)
{
    const QHostAddress address(request().host);
    const bool isAny = address == QHostAddress::AnyIPv4 || address == QHostAddress::AnyIPv6;
    QUrl reached("http://127.0.0.1");
    if (!isAny)
        reached.setHost(address.toString());
    else if (address == QHostAddress::AnyIPv6)
        reached.setHost("::1");
    reached.setPort(request().port);
    setUrl(reached);

    Command up = m_compose;
    up.arguments << "--project-name" << projectName() << "--file" << paths().first() << "up" << "--detach";
    const Variables secrets = request().allSecrets();
    for (const auto &[name, value] : secrets.asKeyValueRange())
        up.variables.insert(name, value);
    execute(up, Output::Logged, onSuccess(done, [this, done](const ProcessExit &exit) {
                m_deadline = request().startTime.count() > 0 ? QDeadlineTimer(request().startTime)
                                                             : QDeadlineTimer(QDeadlineTimer::Forever);
                const QString said = (exit.output + exit.errors).join('\n');
                if (exit.succeeded())
                    done({});
                else if (said.contains("already allocated") || said.contains("address already in use"))
                    done(fail(ErrorCode::Unavailable, compose("Port %1 is in use.", request().port),
                              "Choose another with --port."));
                else
                    done(fail(ErrorCode::Failed, "Docker Compose could not start it.",
                              "The log has its reason."));
            }));
}

// The proxy counts a replica from when it learns its address, until a check fails. So the count has to last.
void ComposeJob::awaitReplicas(int goodPolls, const Callback<> &done)
{
    using namespace std::chrono_literals;
    constexpr int pollsNeeded = 4;
    if (goodPolls == pollsNeeded)
        return done({});
    const auto judge = [this, goodPolls, done](const Result<HttpAnswer> &answer) {
        const Json count = member(answer.and_then(&HttpAnswer::json).value_or(nullptr), "replicas");
        const int ready = count.is_number_integer() ? count.get<int>() : 0;
        const bool isGood = ready >= request().replicas;
        if (!isGood && m_deadline.hasExpired()) {
            return done(
                fail(ErrorCode::TimedOut,
                     compose("%1 of %2 answered within %3 s.", ready, counted(request().replicas, "replica"),
                             toSeconds(request().startTime)),
                     compose("The image's server must listen on 0.0.0.0, at port %1 or --container-port. "
                             "If it is only slow, raise --start-timeout.",
                             image().port)));
        }
        QTimer::singleShot(400ms, this,
                           [this, next = isGood ? goodPolls + 1 : 0, done] { awaitReplicas(next, done); });
    };
    checkContainers(
        onSuccess(done, [this, judge] { m_http.send({"GET", url().resolved(QUrl("/ready"))}, 2s, judge); }));
}

void ComposeJob::checkContainers(const Callback<> &done)
{
    const auto quote = [this, done](const QString &id, const QString &service) {
        execute(docker::command({"logs", "--tail", "20", id}), Output::Logged,
                onSuccess(done, [service, done](const ProcessExit &exit) {
                    const QStringList said = exit.errors.isEmpty() ? exit.output : exit.errors;
                    done(fail(ErrorCode::Failed,
                              compose("%1 stops as soon as it starts. %2",
                                      service == "proxy" ? "The proxy" : "A replica",
                                      said.isEmpty() ? "It prints nothing."
                                                     : "Its last words: " + shortened(said.last(), 400))));
                }));
    };
    const auto judge = [this, quote, done](const QStringList &lines) {
        for (const QString &line : lines) {
            const QStringList fields = line.split(' ');
            const int restarts = fields.value(1).toInt();
            if (restarts > *m_restarts.insert(fields[0], m_restarts.value(fields[0], restarts)))
                return quote(fields[0], fields.value(2));
        }
        done({});
    };
    listContainers(
        {}, onSuccess(done, [this, judge, done](const QStringList &ids) {
            const QString fields =
                R"({{slice .Id 0 12}} {{.RestartCount}} {{index .Config.Labels "com.docker.compose.service"}})";
            engine(QStringList{"inspect", "--format", fields} + ids, onSuccess(done, judge));
        }));
}

// By labels, so that neither the files nor the secrets are needed. The proxy goes last, or the sessions that
// the replicas wait for would be cut.
void ComposeJob::takeDown(const Callback<> &done)
{
    const auto forEach = [this](const QString &service, const QStringList &verb) -> AsyncStep {
        return [=, this](const Callback<> &next) {
            listContainers(service, onSuccess(next, [=, this](const QStringList &ids) {
                               ids.isEmpty()
                                   ? next({})
                                   : engine(verb + ids,
                                            onSuccess(next, [next](const QStringList &) { next({}); }));
                           }));
        };
    };
    const auto removeNetwork = [this](const Callback<> &next) {
        execute(docker::command({"network", "rm", projectName() + "_default"}), Output::Hidden,
                onSuccess(next, [next](const ProcessExit &) { next({}); }));
    };
    log(m_isFirst ? "Removing what was started."
                  : "Stopping the replicas. Open sessions get their time first.");
    runSteps({forEach("replica", m_isFirst ? QStringList{"rm", "--force", "--volumes"} : QStringList{"stop"}),
              forEach({}, {"rm", "--force", "--volumes"}), removeNetwork},
             done);
}

} // namespace es
