#include "deployjob.h"

#include "composejob.h"
#include "kubernetesjob.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/runner/docker.h"

namespace es {

Owned<DeployJob> DeployJob::create(DeployRequest request, QObject *parent)
{
    if (request.platform == DeployRequest::Platform::Compose)
        return Owned<DeployJob>(new ComposeJob(std::move(request), parent));
    return Owned<DeployJob>(new KubernetesJob(std::move(request), parent));
}

DeployJob::DeployJob(DeployRequest request, QObject *parent) : Job(parent), m_request(std::move(request))
{
    for (const QString &secret : m_request.allSecrets())
        conceal(secret);
}

QString DeployJob::summary() const
{
    const QString name = m_request.chosenName();
    if (m_request.aim == DeployRequest::Aim::Remove)
        return compose("%1 has been taken down.", name);
    if (m_request.aim == DeployRequest::Aim::Write)
        return compose("The files of %1 are in %2.", name, m_request.chosenFolder());
    return compose(m_request.waits ? "%1 runs as %2 at %3" : "%1 is starting as %2 at %3", name,
                   counted(m_request.replicas, "replica"), m_url.toString());
}

void DeployJob::run()
{
    if (const Result<> checked = m_request.check(); !checked)
        return end(checked);
    runSteps(steps(), [this](const Result<> &outcome) {
        if (outcome)
            return end({});
        goOnToTheEnd();
        cleanUp(outcome.error(), [this](const Result<> &cleaned) { end(cleaned); });
    });
}

void DeployJob::interrupt()
{
    if (m_ignoresCancel)
        log("It is too late to cancel: stopping now would leave it half done.");
    else if (m_process)
        m_process->terminate();
}

void DeployJob::execute(const Command &command, Output output, Callback<ProcessExit> done,
                        const QByteArray &input)
{
    if (isCancelled())
        return done(fail(ErrorCode::Cancelled, "Cancelled."));
    m_process.reset(new ChildProcess(command, this, ChildProcess::Lifetime::BoundWithInput));
    m_process->write(input);
    m_process->closeInput();
    if (output == Output::Logged) {
        log("$ " + command.line());
        connect(m_process.get(), &ChildProcess::lineRead, this, &DeployJob::log);
    }
    connect(m_process.get(), &ChildProcess::finished, this,
            [this, done = std::move(done)](const ProcessExit &exit) {
                m_process.reset();
                done(isCancelled() ? fail(ErrorCode::Cancelled, "Cancelled.") : Result<ProcessExit>(exit));
            });
}

void DeployJob::inspectImage(const Callback<bool> &done)
{
    execute(docker::inspectCommand(m_request.image), Output::Hidden,
            onSuccess(done, [this, done](const ProcessExit &exit) {
                if (exit.succeeded()) {
                    m_image = {docker::servedPort(exit.output),
                               exit.output.value(exit.output.size() - 1).contains("envhost"),
                               exit.output.value(0)};
                }
                done(exit.succeeded());
            }));
}

void DeployJob::writeFiles(const Callback<> &done)
{
    if (!m_image.isNative && m_request.servedPort == 0) {
        warn(compose("%1 is not on this machine, so it is taken to listen on port %2. If it does not, give "
                     "--container-port.",
                     m_request.image, m_image.port));
    }
    const std::vector<DeployFile> files = deployFiles(m_request, m_image);
    for (const DeployFile &file : files) {
        const QString path = m_request.chosenFolder() + '/' + file.name;
        if (const Result<QByteArray> old = readFile(path))
            m_replacedFiles.insert(path, *old);
    }
    done(writeDeployFiles(files, m_request.chosenFolder(), m_request.overwrites).map([&] {
        for (const DeployFile &file : files)
            m_paths.append(m_request.chosenFolder() + '/' + file.name);
    }));
}

void DeployJob::restoreFiles()
{
    for (const auto &[path, content] : m_replacedFiles.asKeyValueRange()) {
        if (const Result<> written = writeFile(path, content); !written)
            warn(written.error().summary());
    }
}

void DeployJob::warn(const QString &warning)
{
    m_warnings.append(warning);
    log("warning: " + warning);
}

} // namespace es
