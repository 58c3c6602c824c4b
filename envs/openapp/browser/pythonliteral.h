#pragma once

#include "core/base/json.h"

namespace es::openapp {

/// A text, number, boolean or null as Python's repr() writes it.
QString pythonLiteral(const Json &value);
QString pythonLiteral(const QString &text);

} // namespace es::openapp
