#pragma once

#include "field.h"

#include "core/episode/episode.h"

namespace es {

/// Whether a field of this name states what the agent is to do.
bool namesGoal(std::string_view name);

/// What the agent is to do: from the turn, or else from the episode's reset, `taskText`, or the environment's
/// description. Empty if none of them says.
QString goalOf(const Turn &turn, const EpisodeHeader &header, const QString &firstGoal,
               const QString &taskText);
/// The goal that the reset states, if any.
QString firstGoalOf(const Episode &episode);

/// An object's members with the goal first and ids last.
std::vector<const Json::object_t::value_type *> inReadingOrder(const Json &object);

} // namespace es
