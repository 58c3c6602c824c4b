"""What is learnt about a session's current message while the project's code handles it."""

from __future__ import annotations

import functools
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from .channel import Message
from .sessions import server_class

# The rubrics that have run for a session's current message, by id, with their scores. `last_score` will not
# do: it is stale for a skipped part, and sessions may share a rubric.
Scores = dict[int, tuple[Any, Any]]


@dataclass
class StepNotes:
    scores: Scores = field(default_factory=dict)
    bug: Message | None = None


current_notes: ContextVar[StepNotes | None] = ContextVar("notes", default=None)


def note_bug(description: Message) -> None:
    if notes := current_notes.get():
        notes.bug = description


@functools.cache
def carry_notes_to_threads() -> None:
    """A step runs on a thread of the session, which does not inherit context variables."""
    server = server_class()
    if not hasattr(server, "_run_in_session_executor"):
        return
    run_on_thread = server._run_in_session_executor

    def carrying(self: Any, session: str, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        notes = current_notes.get()

        def call() -> Any:
            current_notes.set(notes)
            return function(*arguments, **keywords)

        return run_on_thread(self, session, call)

    server._run_in_session_executor = carrying
