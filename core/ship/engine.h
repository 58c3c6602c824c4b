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
    struct Built
    {
        /// Stays this image's, whatever another build does to its name.
        QString id;
        qint64 bytes = 0;
    };
    /// `image` is the name that the command gives it.
    void build(Command command, const QString &image, const Callback<Built> &done);
    /// Gives the image with that id the name `image`, and takes the name `candidate` from it.
    void promote(const QString &id, const QString &candidate, const QString &image, const Callback<> &done);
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
