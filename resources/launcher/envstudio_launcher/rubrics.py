"""Tells a client that asks what no route carries: the scores of OpenEnv's rubrics, and a tool's bug."""

from __future__ import annotations

import contextlib
import functools
import inspect
import json
import math
import os
import re
import sys
from dataclasses import dataclass
from typing import Any

from . import sources
from .channel import Message
from .gateway import App, Send
from .stepnotes import Scores, StepNotes, carry_notes_to_threads, current_notes

REQUEST_HEADER = b"x-envstudio-rubric"
DEEPEST = 8


@dataclass
class WithRubricScores:
    """Adds `rubric` and `tool_bug` beside the `data` of an observation message."""

    app: App

    async def __call__(self, scope: Message, receive: Any, send: Send) -> None:
        if scope["type"] != "websocket" or REQUEST_HEADER not in dict(scope["headers"]):
            return await self.app(scope, receive, send)
        notes = StepNotes()
        current_notes.set(notes)

        async def receiving() -> Any:
            message = await receive()
            notes.scores, notes.bug = {}, None
            # The handler may have moved to the session's thread, which has a context of its own.
            current_notes.set(notes)
            carry_notes_to_threads()
            if module := sys.modules.get("openenv.core.rubrics.base"):
                _follow(module.Rubric)
            return message

        async def sending(answer: Message) -> None:
            text = answer.get("text") or ""
            if (notes.scores or notes.bug) and text.startswith('{"type":"observation"'):
                # Whatever is odd about a rubric, the app's own answer still stands.
                with contextlib.suppress(Exception):
                    more = json.dumps({"rubric": _trees(notes.scores) or None, "tool_bug": notes.bug})
                    answer = {**answer, "text": f"{text[:-1]},{more[1:]}"}
            await send(answer)

        await self.app(scope, receiving, sending)


@functools.cache
def _follow(rubric_class: Any) -> None:
    set_attribute = rubric_class.__setattr__

    def noting(rubric: Any, name: str, value: Any) -> None:
        if name == "last_score" and value is not None and (notes := current_notes.get()):
            notes.scores[id(rubric)] = (rubric, value)
        set_attribute(rubric, name, value)

    rubric_class.__setattr__ = noting


def _trees(scores: Scores) -> list[Message]:
    ran = [rubric for rubric, _ in scores.values()]
    inner = {id(part) for rubric in ran for part in rubric.rubrics()}
    return [_node("", rubric, scores, 0) for rubric in ran if id(rubric) not in inner]


def _node(attribute: str, rubric: Any, scores: Scores, depth: int) -> Message:
    class_name = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", type(rubric).__name__).lower()
    score = float(scores[id(rubric)][1]) if id(rubric) in scores else math.nan
    node: Message = {
        # Containers number their parts, which says less than the class does.
        "name": class_name if re.fullmatch(r"(rubric(_\d+)?)?", attribute) else attribute.lstrip("_"),
        "score": score if math.isfinite(score) else None,
    }
    parts = [
        _node(name, part, scores, depth + 1) for name, part in rubric.named_children() if depth < DEEPEST
    ]
    bases = {base.__name__ for base in type(rubric).__mro__ if base.__module__.startswith("openenv.")}
    if "WeightedSum" in bases:
        node["rule"] = "weighted sum"
        for part, weight in zip(parts, rubric.weights):
            part["weight"] = float(weight)
    elif "Gate" in bases:
        node["rule"] = f"0 below {rubric.threshold}"
    elif "Sequential" in bases:
        node["rule"] = "stops at the first 0"
    code = inspect.unwrap(type(rubric).forward).__code__
    if sources.is_users(code.co_filename):
        node["place"] = f"{os.path.relpath(code.co_filename)}:{code.co_firstlineno}"
    return {**node, "parts": parts} if parts else node
