#pragma once

#include "core/base/task.h"

#include <QSize>

namespace es {

/// Has Chromium draw an environment's HTML, and gives a PNG file with a transparent background. No script
/// runs, and nothing is fetched. `style` is CSS for the root, such as its colours.
Task<QByteArray> pictureOfHtml(QString html, QString style, QSize size);

} // namespace es
