#pragma once

#include <envstudio/random.h>

#include <QString>

namespace es {

/// A text that probably matches: it follows literals, classes, groups, alternatives and repeats, and no more.
/// Letters that the pattern leaves free are q, x and z, which spell no command.
QString textForPattern(const QString &pattern, envstudio::Random &random);

} // namespace es
