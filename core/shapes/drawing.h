#pragma once

#include "moves.h"

/// What an environment's own `render_web` and `web_actions` gave for a turn.

namespace es {

/// Empty if the environment drew nothing.
QString drawnHtmlOf(const Turn &turn);
/// The `data:` address of the image, if the HTML is one such image and nothing else.
QString imageInHtml(const QString &html);
/// The first `most` one-click actions. Their `fields` are whole actions.
std::vector<LegalMove> ownActionsOf(const Turn &turn, std::size_t most);

} // namespace es
