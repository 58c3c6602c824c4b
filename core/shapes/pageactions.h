#pragma once

#include "webpage.h"

#include "core/schema/schema.h"

#include <envstudio/random.h>

/// The actions of a browser: `action_type`, with `bid`, `text`, `value`, `url` or `direction`.
namespace es {

bool takesPageActions(const Schema &action);

/// The boolean reset arguments that make the environment send pictures, which a person who plays wants.
std::vector<std::string> pictureFlagsOf(const Json &schemas);

/// What `element` takes: a click, a fill with `text`, or the option of that name.
Json actionOn(const PageElement &element, const QString &text = {});
Json gotoAction(const QString &url);
Json scrollAction(bool isDown);
Json keysAction(const QString &keys);

/// `click 12 "Add"`, with the name that the element had in the observation `before`, if that is given. Empty
/// for any other kind of action.
QString pageActionCaption(const Json &action, const Json &before = {});

/// Something that the page takes, with text from the goal. Null `random` takes the first.
Json madeUpPageAction(const Json &observation, envstudio::Random *random);

} // namespace es
