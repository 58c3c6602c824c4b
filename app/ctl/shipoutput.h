#pragma once

#include "core/ship/shipjob.h"

namespace es::cli {

/// Prints the job's plan, stages and log as they come. The job must outlive the event loop.
void followShipping(const ShipJob &job);

/// Prints the link or the image's name on stdout, and how to use it on stderr.
void printShipped(const ShipJob &job);

} // namespace es::cli
