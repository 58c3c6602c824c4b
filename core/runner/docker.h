#pragma once

#include "core/base/childprocess.h"
#include "core/base/result.h"

/// The container engine, reached through its command, which knows contexts and credential helpers.
namespace es::docker {

/// `docker`, or `podman` where only that is installed.
Command command(QStringList arguments);

/// Succeeds only if the engine answers.
Command versionCommand();

/// The command prints the image's id, then one line for each exposed port, then the image's command.
Command inspectCommand(const QString &image);
/// Works out the server's port from the output of inspectCommand().
int servedPort(const QStringList &inspected);

enum class Operation { Connect, Pull, Run, Build, Push };

/// Why an operation on `image` failed, and what to do next.
Error explain(Operation operation, const ProcessExit &exit, const QString &image = {});

} // namespace es::docker
