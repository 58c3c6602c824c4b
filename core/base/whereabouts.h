#pragma once

/// Who and where this program runs. A part of the seam in platform.h.
namespace es::platform {

bool isRoot();
/// In Docker, Podman, Kubernetes or the like.
bool isInContainer();

} // namespace es::platform
