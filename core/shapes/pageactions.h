#pragma once

#include "webpage.h"

#include "core/schema/schema.h"

#include <envstudio/random.h>

/// Browser actions: `action_type`, with `bid`, `text`, `value`, `url` or `direction`.
namespace es {

bool takesPageActions(const Schema &action);

/// Returns the boolean reset arguments that turn on screenshots, which a human player wants.
std::vector<std::string> pictureFlagsOf(const Json &schemas);

/// Returns the action that suits `element`: a click, a fill with `text`, or selecting that option.
Json actionOn(const PageElement &element, const QString &text = {});
Json gotoAction(const QString &url);
Json scrollAction(bool isDown);
Json keysAction(const QString &keys);

/// Returns a caption such as `click 12 "Add"`, with the element's name from the observation `before`, if
/// given. Empty if the action is not a page action.
QString pageActionCaption(const Json &action, const Json &before = {});

/// Makes up an action that the page accepts, with text from the goal. A null `random` picks the first.
Json madeUpPageAction(const Json &observation, envstudio::Random *random);

} // namespace es
