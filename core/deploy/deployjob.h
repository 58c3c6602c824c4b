#pragma once

#include "deployfiles.h"

#include "core/base/job.h"
#include "core/base/owned.h"
#include "core/base/steps.h"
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
    /// Of the files that were written.
    const QStringList &paths() const { return m_paths; }
    /// What clients connect to. Empty unless it was applied.
    const QUrl &url() const { return m_url; }
    const QStringList &warnings() const { return m_warnings; }
    /// What has been done, as a sentence.
    QString summary() const;

protected:
    DeployJob(DeployRequest request, QObject *parent);

    /// What follows the check of the request.
    virtual std::vector<AsyncStep> steps() = 0;
    /// After a failure or cancel(). Must give `done` the error, perhaps with more to its hint.
    virtual void cleanUp(const Error &error, const Callback<> &done) { done(Failure(error)); }

    using Output = CommandRunner::Output;
    CommandRunner &commands() { return m_commands; }
    /// Gives false, and leaves image() as it was, if the engine does not have it.
    void inspectImage(const Callback<bool> &done);
    void writeFiles(const Callback<> &done);
    /// Puts back those that writeFiles() replaced.
    void restoreFiles();
    void warn(const QString &warning);

    const DeployedImage &image() const { return m_image; }
    void setUrl(const QUrl &url) { m_url = url; }
    void setGeneration(int generation) { m_image.generation = generation; }
    /// From here on cancel() does nothing, since stopping halfway would do more harm.
    void goOnToTheEnd();

private:
    void run() final;
    void interrupt() final;

    const DeployRequest m_request;
    DeployedImage m_image;
    CommandRunner m_commands{this};
    bool m_ignoresCancel = false;
    FileContents m_replacedFiles;
    QStringList m_paths;
    QStringList m_warnings;
    QUrl m_url;
};

} // namespace es
