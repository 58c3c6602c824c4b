#pragma once

#include "context.h"

namespace es::openapp {

/// The timeout for loading a page.
inline constexpr std::chrono::seconds loadTime(15);

/// Waits until the active page has loaded, its requests have been answered, its short timers and animations
/// have run, and a frame has passed without a change. A page that never rests is taken as it is after a few
/// seconds. Returns false if loading had to be stopped.
bool settle(Context &context);

} // namespace es::openapp
