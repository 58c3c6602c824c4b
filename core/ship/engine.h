#pragma once

#include "commandrunner.h"

#include "core/runner/docker.h"

namespace es {

/// The container engine, which stops a build or push when its command is cancelled.
class Engine : public CommandRunner
{
    Q_OBJECT

public:
    explicit Engine(QObject *parent);

    /// Succeeds if the engine answers.
    void probe(const Callback<> &done);
    /// Gives the image's size in bytes.
    void build(const Command &command, const QString &image, const Callback<qint64> &done);
    void push(const QString &image, const QString &remoteImage, const Callback<> &done);

signals:
    /// `share` is negative where it is not known.
    void progressed(const QString &note, double share);

private:
    /// Gives the command's output, or explains its failure.
    void runToSuccess(const Command &command, docker::Operation operation, Output output,
                      const QString &image, const Callback<QStringList> &done);
    void followBuild(const QString &line);
};

} // namespace es
