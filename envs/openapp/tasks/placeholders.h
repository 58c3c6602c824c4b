#pragma once

#include "task.h"

namespace es::openapp::tasks {

/// What stands between the braces of each placeholder, such as "event.date". {{ and }} are plain braces.
/// Fails on a brace without its partner.
Result<QStringList> placeholdersIn(const QString &text);

/// Fills the placeholders in one pass, so that braces in a value stay text.
QString filledIn(const QString &text, const Fields &values);

} // namespace es::openapp::tasks
