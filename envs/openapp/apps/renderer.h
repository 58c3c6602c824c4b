#pragma once

#include "app.h"

namespace es::openapp {

/// Renders a whole HTML document, with its style and script inline. Any thread may call it.
///
/// A template escapes every value. It can include a phrase as {{>t.KEY}}, an icon as {{>i.NAME}} and a file
/// of "parts" as {{>NAME}}, and it can test for a layout as {{#sidebar}}. An empty text counts as false.
QByteArray renderPage(const AppPage &page, const std::string &section, const AppsConfig &config);

/// Lets a page run its own script, and no other.
const QByteArray &contentSecurityPolicy();

} // namespace es::openapp
