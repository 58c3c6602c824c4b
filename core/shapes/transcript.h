#pragma once

#include "document.h"

#include "core/episode/episode.h"

namespace es {

/// A transcript has the reset, and at most this many of the steps before its end.
inline constexpr int mostTranscriptSteps = 20;

/// Whether the episode is one of tool calls or of a task, and so reads best as a transcript.
bool readsAsTranscript(const Episode &episode);

/// The task, and then each step's reasoning, model output, call and result, up to the turn at `lastIndex`. A
/// field that has not changed since the turn before is left out.
Passages transcriptDocument(const Episode &episode, int lastIndex);

} // namespace es
