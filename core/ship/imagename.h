#pragma once

#include "core/base/result.h"

namespace es {

/// OpenEnv's rule: "openenv-" and the folder's name without "_env", made legal for Docker.
QString defaultImageName(const QString &folder);

/// `registry/name:tag`. `registry` is a host, a path on one, or a Docker Hub user; a pasted URL works.
Result<QString> remoteImageName(const QString &registry, const QString &projectName, const QString &tag);

/// Fails unless `name` is a valid Docker image name. `role` says what it is for, in the error message.
Result<> checkImageName(const QString &name, const QString &role);

} // namespace es
