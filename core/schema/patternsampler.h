#pragma once

#include <envstudio/random.h>

#include <QString>

namespace es {

/// Returns a text that probably matches. Only literals, classes, groups, alternatives and repeats are
/// handled. Where the pattern allows any letter, q, x and z are used, since they spell no command.
QString textForPattern(const QString &pattern, envstudio::Random &random);

} // namespace es
