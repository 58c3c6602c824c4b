#pragma once

#include "deployfiles.h"

#include "core/base/job.h"
#include "core/base/owned.h"
#include "core/base/steps.h"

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
    /// After a failure or cancel(). Must call `done`.
    virtual void cleanUp(const std::function<void()> &done) { done(); }

    enum class Output { Hidden, Logged };
    /// Gives the exit, good or bad, and fails only if the job is cancelled.
    void execute(const Command &command, Output output, Callback<ProcessExit> done,
                 const QByteArray &input = {});
    /// Gives false, and leaves image() as it was, if the engine does not have it.
    void inspectImage(const Callback<bool> &done);
    void writeFiles(const Callback<> &done);
    void warn(const QString &warning);

    const DeployedImage &image() const { return m_image; }
    void setUrl(const QUrl &url) { m_url = url; }
    bool isCancelled() const { return state() == State::Cancelling && !m_isCleaningUp; }

private:
    void run() final;
    void interrupt() final;

    const DeployRequest m_request;
    DeployedImage m_image;
    Owned<ChildProcess> m_process;
    bool m_isCleaningUp = false;
    QStringList m_paths;
    QStringList m_warnings;
    QUrl m_url;
};

} // namespace es
