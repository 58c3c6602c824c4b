"""Reports the scores of OpenEnv's rubrics, which no route carries, to a client that asks for them."""

from __future__ import annotations

import contextlib
import functools
import inspect
import json
import math
import os
import re
import sys
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from . import sources
from .channel import Message
from .gateway import App, Send

REQUEST_HEADER = b"x-envstudio-rubric"
DEEPEST = 8

# The rubrics that have run for a session's current message, by id, with their scores. `last_score` will not
# do: it is stale for a skipped part, and sessions may share a rubric.
Scores = dict[int, tuple[Any, Any]]
_scores: ContextVar[Scores | None] = ContextVar("scores", default=None)


@dataclass
class WithRubricScores:
    """Adds `rubric` beside the `data` of an observation message."""

    app: App

    async def __call__(self, scope: Message, receive: Any, send: Send) -> None:
        if scope["type"] != "websocket" or REQUEST_HEADER not in dict(scope["headers"]):
            return await self.app(scope, receive, send)
        scores: Scores = {}
        _scores.set(scores)

        async def receiving() -> Any:
            message = await receive()
            scores.clear()
            if module := sys.modules.get("openenv.core.rubrics.base"):
                _follow(module.Rubric)
            return message

        async def sending(answer: Message) -> None:
            text = answer.get("text") or ""
            if scores and text.startswith('{"type":"observation"'):
                # Whatever is odd about a rubric, the app's own answer still stands.
                with contextlib.suppress(Exception):
                    answer = {**answer, "text": f'{text[:-1]},"rubric":{json.dumps(_trees(scores))}}}'}
            await send(answer)

        await self.app(scope, receiving, sending)


@functools.cache
def _follow(rubric_class: Any) -> None:
    set_attribute = rubric_class.__setattr__

    def noting(rubric: Any, name: str, value: Any) -> None:
        if name == "last_score" and value is not None and (scores := _scores.get()) is not None:
            scores[id(rubric)] = (rubric, value)
        set_attribute(rubric, name, value)

    rubric_class.__setattr__ = noting

    # A step runs on a thread of the session, which does not inherit context variables.
    server = getattr(sys.modules.get("openenv.core.env_server.http_server"), "HTTPEnvServer", None)
    if server is None or not hasattr(server, "_run_in_session_executor"):
        return
    run_on_thread = server._run_in_session_executor

    def carrying(self: Any, session: str, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        scores = _scores.get()

        def call() -> Any:
            _scores.set(scores)
            return function(*arguments, **keywords)

        return run_on_thread(self, session, call)

    server._run_in_session_executor = carrying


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
