#pragma once

#include "core/base/owned.h"
#include "core/runner/docker.h"

namespace es {

/// Runs the container engine's commands for a job, one at a time.
class Engine : public QObject
{
    Q_OBJECT

public:
    using QObject::QObject;

    /// Succeeds if the engine answers.
    void probe(const Callback<> &done);
    /// Gives the image's size in bytes.
    void build(const Command &command, const QString &image, const Callback<qint64> &done);
    void push(const QString &image, const QString &remoteImage, const Callback<> &done);
    /// The command under way fails. The engine stops a build or push when its command goes.
    void cancel();

signals:
    void logged(const QString &line);
    /// `share` is negative where it is not known.
    void progressed(const QString &note, double share);

private:
    enum class Output { Hidden, Logged };

    void run(const Command &command, docker::Operation operation, Output output, const QString &image,
             Callback<QStringList> done);
    void followBuild(const QString &line);

    Owned<ChildProcess> m_process;
    bool m_isCancelled = false;
};

} // namespace es
