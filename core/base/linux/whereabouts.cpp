#include "core/base/platform.h"

#include <QFile>

#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

namespace es::platform {

bool isRoot()
{
    return geteuid() == 0;
}

bool isInContainer()
{
    struct statfs root = {};
    // containerd leaves no mark but its file system. A live system on a stick has that too, and a kernel's
    // threads, which a container cannot see.
    const bool isLayered = statfs("/", &root) == 0 && root.f_type == OVERLAYFS_SUPER_MAGIC;
    QFile second("/proc/2/comm");
    const bool seesKernel = second.open(QIODevice::ReadOnly) && second.readAll() == "kthreadd\n";
    return QFile::exists("/.dockerenv") || QFile::exists("/run/.containerenv")
           || qEnvironmentVariableIsSet("KUBERNETES_SERVICE_HOST") || (isLayered && !seesKernel);
}

const char *shell()
{
    return "/bin/sh";
}

const char *pluginSuffix()
{
    return "so";
}

const char *temporaryFolderOnDisk()
{
    return "/var/tmp";
}

} // namespace es::platform
