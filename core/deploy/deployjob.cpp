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
    connect(&m_commands, &CommandRunner::logged, this, &DeployJob::log);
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
    else
        m_commands.cancel();
}

void DeployJob::goOnToTheEnd()
{
    m_ignoresCancel = true;
    m_commands.resume();
}

void DeployJob::inspectImage(const Callback<bool> &done)
{
    m_commands.run(docker::inspectCommand(m_request.image), Output::Hidden,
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
    done(writeDeployFiles(files, m_request.chosenFolder(), m_request.overwrites)
             .map([&](FileContents replaced) {
                 m_replacedFiles = std::move(replaced);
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
