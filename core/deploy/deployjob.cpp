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

Task<> DeployJob::run()
{
    ES_TRY(m_request.check());
    ES_AWAIT(Result<> outcome, deploy());
    if (outcome)
        co_return {};
    m_commands.ignoreStop();
    ES_TRY_VALUE(const QString note, cleanUp());
    outcome.error().hint = (outcome.error().hint + ' ' + note).trimmed();
    co_return outcome;
}

Task<bool> DeployJob::inspectImage()
{
    ES_TRY_VALUE(const ProcessExit exit, m_commands.run(docker::inspectCommand(m_request.image)));
    if (exit.succeeded())
        m_image = {docker::servedPort(exit.output),
                   exit.output.value(exit.output.size() - 1).contains("envhost"), exit.output.value(0)};
    co_return exit.succeeded();
}

Result<> DeployJob::checkTokenIsKept(bool runsWithToken) const
{
    if (!runsWithToken || m_request.overwrites || !m_request.token.trimmed().isEmpty())
        return {};
    return fail(ErrorCode::Usage,
                compose("%1 runs with a token, and this would open it to everyone.", m_request.chosenName()),
                "Give a token again. To go without, take it down first, or give --overwrite.");
}

Result<> DeployJob::writeFiles()
{
    if (!m_image.isNative && m_request.servedPort == 0) {
        warn(compose("%1 is not on this machine, so it is taken to listen on port %2. If it does not, give "
                     "--container-port.",
                     m_request.image, m_image.port));
    }
    const std::vector<DeployFile> files = deployFiles(m_request, m_image);
    ES_ASSIGN_OR_RETURN(m_replacedFiles,
                        writeDeployFiles(files, m_request.chosenFolder(), m_request.overwrites));
    for (const DeployFile &file : files)
        m_paths.append(m_request.chosenFolder() + '/' + file.name);
    return {};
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
