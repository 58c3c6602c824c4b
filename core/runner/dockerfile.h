#pragma once

#include <QString>

namespace es {

/// `dockerfile` with `base` under every stage, or `builder` under the first. An empty name changes
/// nothing. Flags and stage names stay, and so does a stage that builds on an earlier one or on scratch.
QString withBaseImages(const QString &dockerfile, const QString &base, const QString &builder);

/// The last ENTRYPOINT and CMD, as one line of words without JSON's brackets and quotes.
QString startCommand(const QString &dockerfile);

} // namespace es
