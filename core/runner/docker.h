#pragma once

#include "core/base/childprocess.h"
#include "core/base/result.h"

/// The container engine, reached through its command, which knows contexts and credential helpers.
namespace es::docker {

/// `docker`, or `podman` where only that is installed.
Command command(QStringList arguments);

/// Succeeds only if the engine answers.
Command versionCommand();

/// Prints the image's id, its exposed ports, a line each, and a last line with its command.
Command inspectCommand(const QString &image);
/// From those lines.
int servedPort(const QStringList &inspected);

enum class Operation { Connect, Pull, Run, Build, Push };

/// Why an operation on `image` failed, and what to do next.
Error explain(Operation operation, const ProcessExit &exit, const QString &image = {});

} // namespace es::docker
