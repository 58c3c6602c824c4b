#pragma once

#include "commandrunner.h"

#include "core/runner/docker.h"

namespace es {

/// The container engine, which stops a build or push when its command is cancelled.
class Engine : public CommandRunner
{
    Q_OBJECT

public:
    explicit Engine(std::stop_token stop = {});

    /// Succeeds if the engine answers.
    Task<> probe();
    struct Built
    {
        /// The id keeps naming this image, even if another build takes its name.
        QString id;
        qint64 bytes = 0;
    };
    /// `image` is the name that the command gives it.
    Task<Built> build(Command command, QString image);
    /// Tags the image `id` as `image`, and removes its tag `candidate`.
    Task<> promote(QString id, QString candidate, QString image);
    Task<> push(QString image, QString remoteImage);

signals:
    /// `share` is negative where it is not known.
    void progressed(const QString &note, double share);

private:
    /// Gives the command's output, or explains its failure.
    Task<QStringList> runToSuccess(Command command, docker::Operation operation, Output output,
                                   QString image);
    void followBuild(const QString &line);
};

} // namespace es
