#pragma once

#include "document.h"

#include "core/episode/episode.h"

namespace es {

/// Whether the episode is one of tool calls, of a task, of a model or of texts, and so has a transcript.
bool readsAsTranscript(const Episode &episode);

/// The first and last step of the transcript around the turn at `index`. A long episode has many more.
std::pair<int, int> transcriptRange(const Episode &episode, int index);

/// The task, and then the reasoning, model output, call and result of each step in transcriptRange(). A field
/// that has not changed since the turn before is left out, and only the turn at `index` has all its
/// reasoning.
Passages transcriptDocument(const Episode &episode, int index);

} // namespace es
