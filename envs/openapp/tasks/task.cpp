#include "task.h"

namespace es::openapp {

Result<Goal> Goal::pose(const Task & /*task*/, const Scene & /*scene*/, std::uint64_t /*seed*/)
{
    return Goal();
}

Verdict Goal::judge(const Json & /*state*/, const QString & /*path*/) const
{
    return {};
}

} // namespace es::openapp
