#include "composejob.h"

#include "core/base/durations.h"
#include "core/base/text.h"
#include "core/base/waiting.h"
#include "core/runner/docker.h"
#include "core/server/serveroptions.h"

#include <QDeadlineTimer>
#include <QTcpServer>

namespace es {
namespace {

const QStringList removeForGood{"rm", "--force", "--volumes"};

bool isPortTaken(const QString &host, int port)
{
    QTcpServer trial;
    return !trial.listen(QHostAddress(host), static_cast<quint16>(port))
           && trial.serverError() == QAbstractSocket::AddressInUseError;
}

} // namespace

Task<> ComposeJob::deploy()
{
    using enum DeployRequest::Aim;
    if (request().aim != Write) {
        ES_TRY_VALUE(m_before, listContainers());
    }
    if (request().aim == Remove)
        ES_RETURN(takeDown());
    if (request().aim == Apply) {
        ES_TRY(findCompose());
        ES_TRY(fetchImage(request().image));
        ES_TRY(fetchImage(request().proxyImage));
    }
    if (!QHostAddress(request().host).isLoopback() && request().token.isEmpty())
        warn(noTokenWarning(request().port));
    ES_TRY(inspectImage());
    if (request().aim == Write)
        co_return writeFiles();
    ES_TRY(plan());
    ES_TRY(writeFiles());
    ES_TRY(tryBesideOldOnes());
    ES_RETURN(switchOver());
}

Task<> ComposeJob::takeDown()
{
    if (m_before.empty())
        co_return fail(ErrorCode::NotFound,
                       compose("Nothing named %1 is deployed here.", request().chosenName()),
                       "\"docker ps --filter label=envstudio.deployment\" lists what is.");
    // The proxy goes last, or the sessions that the replicas wait for would be cut.
    log("Stopping the replicas. Open sessions get their time first.");
    ES_TRY(forEach(std::not_fn(&ComposeContainer::isProxy), {"stop"}));
    ES_RETURN(removeAll());
}

Task<QString> ComposeJob::cleanUp()
{
    if (!m_hasStartedSome)
        co_return QString();
    const QString leftOver = "Some new containers could not be removed: take the deployment down.";
    if (m_before.empty()) {
        ES_AWAIT(const Result<> removed, removeAll());
        co_return removed ? QString("Nothing was left running.") : leftOver;
    }
    if (m_hasSwitched)
        co_return "The update is half done: deploy again, or take it down.";
    restoreFiles();
    const auto isNew = [this](const ComposeContainer &container) {
        return std::ranges::count(m_before, container.id, &ComposeContainer::id) == 0;
    };
    ES_AWAIT(const Result<> removed, forEach(isNew, removeForGood));
    co_return removed ? QString("The earlier replicas go on as they were.") : leftOver;
}

Task<ComposeJob::Containers> ComposeJob::listContainers()
{
    const Command list = docker::command(
        {"ps", "--all", "--quiet", "--filter", "label=envstudio.deployment=" + request().chosenName()});
    ES_TRY_VALUE(const ProcessExit listed, commands().run(list));
    if (!listed.succeeded())
        co_return Failure(docker::explain(docker::Operation::Connect, listed));
    if (listed.output.isEmpty())
        co_return Containers();
    // The command fails if a container has just gone, but still describes the others.
    ES_TRY_VALUE(const ProcessExit described,
                 commands().run(ComposeContainer::inspectCommand(listed.output)));
    co_return ComposeContainer::read(described.output);
}

Task<> ComposeJob::findCompose()
{
    const QList<Command> candidates{docker::command({"compose"}),
                                    {.program = "docker-compose", .credentials = InheritedCredentials::All}};
    for (const Command &candidate : candidates) {
        m_compose = candidate;
        ES_TRY_VALUE(const ProcessExit exit,
                     commands().run({candidate.program, candidate.arguments + QStringList{"version"}}));
        if (exit.succeeded())
            co_return {};
    }
    co_return fail(ErrorCode::Unavailable, "Docker Compose is not installed.",
                   "On Debian, run: sudo apt install docker-compose");
}

Task<> ComposeJob::fetchImage(QString name)
{
    ES_TRY_VALUE(const ProcessExit found, commands().run(docker::inspectCommand(name)));
    if (found.succeeded())
        co_return {};
    ES_TRY_VALUE(const ProcessExit pulled, commands().run(docker::command({"pull", name}), Output::Logged));
    if (pulled.succeeded())
        co_return {};
    Error error = docker::explain(docker::Operation::Pull, pulled, name);
    if (name != request().image)
        error.hint = "It is the proxy. Any image with HAProxy 2.6 or later will do: see --proxy-image.";
    co_return Failure(error);
}

const ComposeContainer *ComposeJob::runningProxy() const
{
    const auto found =
        std::ranges::find_if(m_before, [](const auto &each) { return each.isProxy() && each.isRunning; });
    return found == m_before.end() ? nullptr : &*found;
}

Result<> ComposeJob::plan()
{
    const auto hasToken = [](const ComposeContainer &each) {
        return each.variables.contains(serverTokenVariable);
    };
    ES_RETURN_IF_FAILED(checkTokenIsKept(std::ranges::any_of(m_before, hasToken)));
    if ((!runningProxy() || runningProxy()->url.port() != request().port)
        && isPortTaken(request().host, request().port))
        return fail(ErrorCode::Unavailable, compose("Port %1 is in use.", request().port),
                    "Choose another port.");

    const Variables secrets = request().allSecrets();
    const auto isAsWanted = [&, mark = replicaMark(request(), image())](const ComposeContainer &each) {
        return each.mark == mark && std::ranges::all_of(secrets.keys(), [&](const QString &name) {
                   return each.variables.value(name) == secrets[name];
               });
    };
    const auto same = std::ranges::find_if(m_before, isAsWanted);
    const auto latest = std::ranges::max_element(m_before, {}, &ComposeContainer::generation);
    setGeneration(same != m_before.end() ? same->generation()
                  : m_before.empty()     ? 1
                                         : latest->generation() + 1);
    setUrl(reachedAt(request().host, request().port));
    return {};
}

// The new replicas are tried through the running proxy, since recreating it would cut the sessions before
// they have proved themselves. This works only if that proxy would find them.
Task<> ComposeJob::tryBesideOldOnes()
{
    const ComposeContainer *proxy = runningProxy();
    if (!proxy || proxy->mark != backendMark(request(), image()) || !request().waits)
        co_return {};
    ES_TRY(bringUp(replicaService(image())));
    ES_RETURN(awaitReplicas(proxy->url, proxy->variables.value(serverTokenVariable)));
}

Task<> ComposeJob::switchOver()
{
    if (state() == State::Cancelling)
        co_return cancelled();
    m_hasSwitched = true;
    // Stopping halfway would do more harm.
    if (!m_before.empty())
        commands().ignoreStop();
    ES_TRY(bringUp({}));
    if (request().waits)
        ES_TRY(awaitReplicas(url(), request().token));
    const auto isOld = [service = replicaService(image())](const ComposeContainer &each) {
        return !each.isProxy() && each.service != service;
    };
    if (std::ranges::any_of(m_before, isOld))
        log("Stopping the earlier replicas. Open sessions get their time first.");
    ES_TRY(forEach(isOld, {"stop"}));
    ES_RETURN(forEach(isOld, removeForGood));
}

Task<> ComposeJob::bringUp(QString service)
{
    m_hasStartedSome = true;
    Command up = m_compose;
    up.arguments << "--project-name" << projectName() << "--file" << paths().first() << "up" << "--detach";
    if (!service.isEmpty())
        up.arguments << service;
    const Variables secrets = request().allSecrets();
    for (const QString &name : secrets.keys())
        up.variables.insert(name, secrets[name]);
    up.variables.insert("COMPOSE_IGNORE_ORPHANS", "true");
    ES_TRY_VALUE(const ProcessExit exit, commands().run(up, Output::Logged));
    if (!exit.succeeded())
        co_return fail(ErrorCode::Failed, "Docker Compose could not start it.", "The log has its reason.");
    co_return {};
}

Task<> ComposeJob::awaitReplicas(QUrl proxy, QString token)
{
    using namespace std::chrono_literals;
    const QDeadlineTimer deadline(request().startTime);
    const HttpCall call{
        "GET", proxy.resolved(QUrl("/replicas;csv")), {}, parseHeaders(token, {}).value_or(Headers())};
    while (true) {
        ES_TRY_VALUE(const Containers all, listContainers());
        ES_AWAIT(const Result<HttpAnswer> statistics, m_http.fetch(call, 2s));
        const QStringList checked = checkedAddresses(statistics ? statistics->body : QByteArray());
        int ready = 0;
        for (const ComposeContainer &each : all) {
            const bool isWanted = each.service == replicaService(image());
            const auto before = std::ranges::find(m_before, each.id, &ComposeContainer::id);
            if ((isWanted || each.isProxy())
                && each.restarts > (before == m_before.end() ? 0 : before->restarts))
                ES_RETURN(explainRestart(each));
            ready += isWanted && each.isRunning && checked.contains(each.address) ? 1 : 0;
        }
        if (ready >= request().replicas)
            co_return {};
        if (request().startTime > 0ms && deadline.hasExpired())
            co_return fail(ErrorCode::TimedOut,
                           compose("%1 of %2 answered within %3 s.", ready,
                                   counted(request().replicas, "replica"), toSeconds(request().startTime)),
                           compose("The image's server must listen on 0.0.0.0, at port %1 or "
                                   "--container-port. If it is only slow, raise --start-timeout.",
                                   image().port));
        ES_TRY(sleepFor(300ms));
    }
}

Task<> ComposeJob::explainRestart(ComposeContainer container)
{
    ES_TRY_VALUE(const ProcessExit exit,
                 commands().run(docker::command({"logs", "--tail", "20", container.id}), Output::Logged));
    const QStringList said = exit.errors.isEmpty() ? exit.output : exit.errors;
    const QString line = said.value(said.size() - 1);
    const QString message = textOf(member(parseJson(line).value_or(nullptr), "message"));
    co_return fail(
        ErrorCode::Failed,
        compose("%1 stops as soon as it starts. %2", container.isProxy() ? "The proxy" : "A replica",
                line.isEmpty() ? "It prints nothing."
                               : "Its last output: " + shortened(message.isEmpty() ? line : message, 400)));
}

Task<> ComposeJob::forEach(Choice isChosen, QStringList verb)
{
    ES_TRY_VALUE(const Containers all, listContainers());
    QStringList ids;
    for (const ComposeContainer &each : all) {
        if (isChosen(each))
            ids.append(each.id);
    }
    if (ids.isEmpty())
        co_return {};
    ES_TRY_VALUE(const ProcessExit exit, commands().run(docker::command(verb + ids)));
    co_return exit.succeeded() ? Result<>() : Failure(docker::explain(docker::Operation::Connect, exit));
}

// Containers are found by their labels, so that neither the files nor the secrets are needed.
Task<> ComposeJob::removeAll()
{
    ES_TRY(forEach([](const ComposeContainer &) { return true; }, removeForGood));
    ES_TRY(commands().run(docker::command({"network", "rm", projectName() + "_default"})));
    co_return {};
}

} // namespace es
