#include "composejob.h"

#include "core/base/durations.h"
#include "core/base/text.h"
#include "core/runner/docker.h"
#include "core/server/serveroptions.h"

#include <QTcpServer>
#include <QTimer>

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

std::vector<AsyncStep> ComposeJob::steps()
{
    const auto inspect = [this](const Callback<> &done) {
        if (!QHostAddress(request().host).isLoopback() && request().token.isEmpty())
            warn(noTokenWarning(request().port));
        inspectImage(onSuccess(done, [done](bool) { done({}); }));
    };
    if (request().aim == DeployRequest::Aim::Write)
        return {inspect, std::bind_front(&ComposeJob::writeFiles, this)};

    const auto lookAround = [this](const Callback<> &done) { look(storeIn(m_before, done)); };
    const auto takeDown = [this](const Callback<> &done) {
        if (m_before.empty()) {
            return done(fail(ErrorCode::NotFound,
                             compose("Nothing named %1 is deployed here.", request().chosenName()),
                             "\"docker ps --filter label=envstudio.deployment\" lists what is."));
        }
        // The proxy goes last, or the sessions that the replicas wait for would be cut.
        log("Stopping the replicas. Open sessions get their time first.");
        runSteps({forEach(std::not_fn(&ComposeContainer::isProxy), {"stop"}),
                  std::bind_front(&ComposeJob::removeAll, this)},
                 done);
    };
    if (request().aim == DeployRequest::Aim::Remove)
        return {lookAround, takeDown};
    return {lookAround,
            std::bind_front(
                &ComposeJob::findCompose, this,
                QList<Command>{docker::command({"compose"}),
                               {.program = "docker-compose", .credentials = InheritedCredentials::All}}),
            std::bind_front(&ComposeJob::fetchImage, this, request().image),
            std::bind_front(&ComposeJob::fetchImage, this, request().proxyImage),
            inspect,
            std::bind_front(&ComposeJob::plan, this),
            std::bind_front(&ComposeJob::writeFiles, this),
            std::bind_front(&ComposeJob::tryBesideOldOnes, this),
            std::bind_front(&ComposeJob::switchOver, this)};
}

void ComposeJob::cleanUp(const Error &error, const Callback<> &done)
{
    const auto endWith = [error, done](const QString &note) {
        return [=](const Result<> &) {
            done(fail(error.code, error.message, (error.hint + ' ' + note).trimmed(), error.place));
        };
    };
    if (!m_hasStartedSome)
        return done(Failure(error));
    if (m_before.empty())
        return removeAll(endWith("Nothing was left running."));
    if (m_hasSwitched)
        return endWith("The update is half done: deploy again, or take it down.")({});
    restoreFiles();
    const auto isNew = [this](const ComposeContainer &container) {
        return std::ranges::count(m_before, container.id, &ComposeContainer::id) == 0;
    };
    forEach(isNew, removeForGood)(endWith("The earlier replicas go on as they were."));
}

void ComposeJob::look(const Callback<Containers> &done)
{
    const auto inspect = [this, done](const ProcessExit &listed) {
        if (!listed.succeeded())
            return done(Failure(docker::explain(docker::Operation::Connect, listed)));
        if (listed.output.isEmpty())
            return done(Containers());
        // It fails if one has just gone, and still describes the others.
        commands().run(
            ComposeContainer::inspectCommand(listed.output), Output::Hidden,
            onSuccess(done, [done](const ProcessExit &exit) { done(ComposeContainer::read(exit.output)); }));
    };
    commands().run(docker::command({"ps", "--all", "--quiet", "--filter",
                                    "label=envstudio.deployment=" + request().chosenName()}),
                   Output::Hidden, onSuccess(done, inspect));
}

void ComposeJob::findCompose(QList<Command> candidates, const Callback<> &done)
{
    if (candidates.isEmpty()) {
        return done(fail(ErrorCode::Unavailable, "Docker Compose is not installed.",
                         "On Debian, run: sudo apt install docker-compose"));
    }
    m_compose = candidates.takeFirst();
    commands().run({m_compose.program, m_compose.arguments + QStringList{"version"}}, Output::Hidden,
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
    commands().run(docker::inspectCommand(name), Output::Hidden,
                   onSuccess(done, [this, name, done, explainPull](const ProcessExit &found) {
                       if (found.succeeded())
                           return done({});
                       commands().run(docker::command({"pull", name}), Output::Logged,
                                      onSuccess(done, explainPull));
                   }));
}

const ComposeContainer *ComposeJob::runningProxy() const
{
    const auto found =
        std::ranges::find_if(m_before, [](const auto &each) { return each.isProxy() && each.isRunning; });
    return found == m_before.end() ? nullptr : &*found;
}

void ComposeJob::plan(const Callback<> &done)
{
    const auto hasToken = [](const ComposeContainer &each) {
        return each.variables.contains(serverTokenVariable);
    };
    if (request().token.isEmpty() && !request().overwrites && std::ranges::any_of(m_before, hasToken)) {
        return done(
            fail(ErrorCode::Usage,
                 compose("%1 runs with a token, and this would open it to everyone.", request().chosenName()),
                 "Give a token again. To go without, take it down first, or give --force."));
    }
    if ((!runningProxy() || runningProxy()->url.port() != request().port)
        && isPortTaken(request().host, request().port))
        return done(fail(ErrorCode::Unavailable, compose("Port %1 is in use.", request().port),
                         "Choose another port."));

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
    done({});
}

// Through the proxy as it is, since making that anew would cut the sessions before the new replicas have
// proved anything. That needs a proxy which would find them.
void ComposeJob::tryBesideOldOnes(const Callback<> &done)
{
    const ComposeContainer *proxy = runningProxy();
    if (!proxy || proxy->mark != backendMark(request(), image()) || !request().waits)
        return done({});
    bringUp(replicaService(image()), onSuccess(done, [this, proxy, done] {
                awaitReplicas(proxy->url, proxy->variables.value(serverTokenVariable), done);
            }));
}

void ComposeJob::switchOver(const Callback<> &done)
{
    const auto isOld = [service = replicaService(image())](const ComposeContainer &each) {
        return !each.isProxy() && each.service != service;
    };
    const auto await = [this](const Callback<> &next) {
        request().waits ? awaitReplicas(url(), request().token, next) : next({});
    };
    const auto retire = [this, isOld](const Callback<> &next) {
        if (std::ranges::any_of(m_before, isOld))
            log("Stopping the earlier replicas. Open sessions get their time first.");
        runSteps({forEach(isOld, {"stop"}), forEach(isOld, removeForGood)}, next);
    };
    if (state() == State::Cancelling)
        return done(fail(ErrorCode::Cancelled, "Cancelled."));
    m_hasSwitched = true;
    if (!m_before.empty())
        goOnToTheEnd();
    runSteps({std::bind_front(&ComposeJob::bringUp, this, QString()), await, retire}, done);
}

void ComposeJob::bringUp(const QString &service, const Callback<> &done)
{
    m_hasStartedSome = true;
    Command up = m_compose;
    up.arguments << "--project-name" << projectName() << "--file" << paths().first() << "up" << "--detach";
    if (!service.isEmpty())
        up.arguments << service;
    const Variables secrets = request().allSecrets();
    for (const auto &[name, value] : secrets.asKeyValueRange())
        up.variables.insert(name, value);
    up.variables.insert("COMPOSE_IGNORE_ORPHANS", "true");
    commands().run(up, Output::Logged, onSuccess(done, [this, done](const ProcessExit &exit) {
                       m_deadline = request().startTime.count() > 0 ? QDeadlineTimer(request().startTime)
                                                                    : QDeadlineTimer(QDeadlineTimer::Forever);
                       done(exit.succeeded() ? Result<>()
                                             : fail(ErrorCode::Failed, "Docker Compose could not start it.",
                                                    "The log has its reason."));
                   }));
}

void ComposeJob::awaitReplicas(const QUrl &proxy, const QString &token, const Callback<> &done)
{
    using namespace std::chrono_literals;
    const auto judge = [=, this](const Containers &all, const Result<HttpAnswer> &statistics) {
        const QStringList checked = checkedAddresses(statistics ? statistics->body : QByteArray());
        int ready = 0;
        for (const ComposeContainer &each : all) {
            const bool isWanted = each.service == replicaService(image());
            const auto before = std::ranges::find(m_before, each.id, &ComposeContainer::id);
            if ((isWanted || each.isProxy())
                && each.restarts > (before == m_before.end() ? 0 : before->restarts))
                return quoteLastWords(each, done);
            ready += isWanted && each.isRunning && checked.contains(each.address) ? 1 : 0;
        }
        if (ready >= request().replicas)
            return done({});
        if (!m_deadline.hasExpired())
            return QTimer::singleShot(300ms, this, [=, this] { awaitReplicas(proxy, token, done); });
        done(fail(
            ErrorCode::TimedOut,
            compose("%1 of %2 answered within %3 s.", ready, counted(request().replicas, "replica"),
                    toSeconds(request().startTime)),
            compose(
                "The image's server must listen on 0.0.0.0, at port %1 or --container-port. If it is only "
                "slow, raise --start-timeout.",
                image().port)));
    };
    look(onSuccess(done, [=, this](const Containers &all) {
        HttpCall call{"GET", proxy.resolved(QUrl("/replicas;csv"))};
        call.headers = parseHeaders(token, {}).value_or(Headers());
        m_http.send(call, 2s, std::bind_front(judge, all));
    }));
}

void ComposeJob::quoteLastWords(const ComposeContainer &container, const Callback<> &done)
{
    const auto quote = [isProxy = container.isProxy(), done](const ProcessExit &exit) {
        const QStringList said = exit.errors.isEmpty() ? exit.output : exit.errors;
        const QString line = said.value(said.size() - 1);
        const QString message = textOf(member(parseJson(line).value_or(nullptr), "message"));
        done(fail(ErrorCode::Failed,
                  compose("%1 stops as soon as it starts. %2", isProxy ? "The proxy" : "A replica",
                          line.isEmpty()
                              ? "It prints nothing."
                              : "Its last words: " + shortened(message.isEmpty() ? line : message, 400))));
    };
    commands().run(docker::command({"logs", "--tail", "20", container.id}), Output::Logged,
                   onSuccess(done, quote));
}

AsyncStep ComposeJob::forEach(Choice isChosen, const QStringList &verb)
{
    return [this, isChosen = std::move(isChosen), verb](const Callback<> &done) {
        look(onSuccess(done, [=, this](const Containers &all) {
            QStringList ids;
            for (const ComposeContainer &each : all) {
                if (isChosen(each))
                    ids.append(each.id);
            }
            if (ids.isEmpty())
                return done({});
            commands().run(
                docker::command(verb + ids), Output::Hidden, onSuccess(done, [done](const ProcessExit &exit) {
                    done(exit.succeeded() ? Result<>()
                                          : Failure(docker::explain(docker::Operation::Connect, exit)));
                }));
        }));
    };
}

// By labels, so that neither the files nor the secrets are needed.
void ComposeJob::removeAll(const Callback<> &done)
{
    forEach([](const ComposeContainer &) { return true; }, removeForGood)(onSuccess(done, [this, done] {
        commands().run(docker::command({"network", "rm", projectName() + "_default"}), Output::Hidden,
                       onSuccess(done, [done](const ProcessExit &) { done({}); }));
    }));
}

} // namespace es
