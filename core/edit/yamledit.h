#pragma once

#include "core/base/json.h"

#include <QStringList>

namespace es {

/// `text` with the value under the keys of `path` replaced or added, or removed if `value` is null. All else
/// stays as written: comments, order, unknown keys and line ends. Keys match in any letter case.
/// Fails rather than change any other value, as it would through an alias.
Result<QString> withYamlValue(const QString &text, const QStringList &path, const Json &value);

} // namespace es
