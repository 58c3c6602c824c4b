#include "probe.h"

ENVSTUDIO_PLUGIN(probe::Probe)
