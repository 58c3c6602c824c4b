#pragma once

#include "policychoice.h"

#include "core/trainer/trainerjob.h"

namespace es {

/// Writing a training script for the open target, with the prompt of the chosen policy.
class TrainerModel : public QObject
{
    Q_OBJECT

public:
    TrainerModel(OpenTarget &openTarget, PolicyChoice &policy) : m_openTarget(openTarget), m_policy(policy) {}

    /// An empty `split` takes the environment's training split. It replaces a job that is still running.
    void write(const QString &folder, const QString &split);
    /// Answers asked().
    void replaceFiles();

signals:
    void asked(const QString &question);
    /// `message` says what was written and how to run it, or why nothing was.
    void finished(const QString &message, bool hasSucceeded);

private:
    OpenTarget &m_openTarget;
    PolicyChoice &m_policy;
    Owned<TrainerJob> m_job;
};

} // namespace es
