#pragma once

#include "deployfiles.h"

#include "core/base/job.h"
#include "core/base/owned.h"
#include "core/ship/commandrunner.h"

#include <QUrl>

namespace es {

/// Writes a deployment's files, applies them, or takes the deployment down.
class DeployJob : public Job
{
    Q_OBJECT

public:
    static Owned<DeployJob> create(DeployRequest request, QObject *parent = nullptr);

    const DeployRequest &request() const { return m_request; }
    /// The paths of the files that were written.
    const QStringList &paths() const { return m_paths; }
    /// The URL that clients connect to. Empty unless the deployment was applied.
    const QUrl &url() const { return m_url; }
    const QStringList &warnings() const { return m_warnings; }
    /// What has been done, as a sentence.
    QString summary() const;

protected:
    DeployJob(DeployRequest request, QObject *parent);

    /// Does the platform's work, after the request has been validated.
    virtual Task<> deploy() = 0;
    /// Runs after a failure or cancel(). Returns a sentence about what is left, for the error's hint.
    virtual Task<QString> cleanUp() { co_return QString(); }

    using Output = CommandRunner::Output;
    CommandRunner &commands() { return m_commands; }
    /// Returns false, and leaves image() unchanged, if the engine does not have the image.
    Task<bool> inspectImage();
    /// Fails if the request would take the token away from a running deployment, unless it overwrites.
    Result<> checkTokenIsKept(bool runsWithToken) const;
    Result<> writeFiles();
    /// Restores the files that writeFiles() replaced.
    void restoreFiles();
    void warn(const QString &warning);

    const DeployedImage &image() const { return m_image; }
    void setUrl(const QUrl &url) { m_url = url; }
    void setGeneration(int generation) { m_image.generation = generation; }

private:
    Task<> run() final;
    bool isPastCancelling() const final { return m_commands.ignoresStop(); }

    const DeployRequest m_request;
    DeployedImage m_image;
    CommandRunner m_commands{stopToken()};
    FileContents m_replacedFiles;
    QStringList m_paths;
    QStringList m_warnings;
    QUrl m_url;
};

} // namespace es
