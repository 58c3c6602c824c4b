#pragma once

#include "theme.h"

#include <QIcon>

namespace es::theme {

using ColorRole = QColor Colors::*;

/// A Bootstrap icon listed in widgets/CMakeLists.txt. It is redrawn at every size, in the colour that
/// `role` has at that moment, and in the text colour while checked.
QIcon icon(const QString &name, ColorRole role = &Colors::quiet);

void paintIcon(QPainter &painter, const QString &name, const QRectF &bounds, const QColor &color);

} // namespace es::theme
