"""Shows an audit what the environment holds after a reset, since the reference is usually among that."""

from __future__ import annotations

import contextlib
import enum
import functools
import inspect
import json
import math
import os
import random
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from .channel import Message
from .gateway import App, Send
from .libraries import users_modules

# Check sets this to a random path. No other server has the route.
ROUTE_VARIABLE = "ENVSTUDIO_AUDIT_ROUTE"
DEEPEST = 5
MOST_MEMBERS = 64
MOST_VALUES_IN_A_LIST = 1000
MOST_VALUES = 20_000
LONGEST_TEXT = 50_000
EPISODE = re.compile(r"^_?(current|state|session|active|episode|env)", re.IGNORECASE)
CREDENTIAL = re.compile(r"api_?key|access_?key|token|passw|credential|auth|client", re.IGNORECASE)


@dataclass
class WithTaskFields:
    """The first request starts the watching of resets. Its body has the `task`'s id, and a `seed` or null."""

    app: App
    route: str
    _watched: set[type] = field(default_factory=set)
    _latest: Any = None
    _seed: int | None = None

    async def __call__(self, scope: Message, receive: Any, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] != self.route:
            if scope["type"] == "http" and scope["path"].rstrip("/").endswith("/reset"):
                self._force_seed(None)
            return await self.app(scope, receive, send)
        asked = json.loads((await receive())["body"])
        if self._seed is not None and asked["seed"] is None:
            _seed_generators(self._latest, None)
        self._seed = asked["seed"]
        modules = [vars(module) for module in users_modules()]
        reader = _Reader({names["__name__"] for names in modules})
        for names in modules:
            for each in list(names.values()):
                if (
                    issubclass(type(each), type)
                    and each.__module__ in reader.modules
                    and each not in self._watched
                ):
                    self._watch(each)
        fields = reader.fields_of(self._latest, asked["task"], modules)
        headers = [(b"content-type", b"application/json")]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        await send({"type": "http.response.body", "body": json.dumps(fields).encode()})

    def _force_seed(self, environment: Any) -> None:
        if self._seed is not None:
            _seed_generators(environment, self._seed)

    def _watch(self, kind: type) -> None:
        self._watched.add(kind)
        for name in ("reset", "reset_async"):
            if hasattr(kind, "step") and inspect.isfunction(reset := vars(kind).get(name)):
                setattr(kind, name, self._noting(reset))

    def _noting(self, reset: Any) -> Any:
        # Noted afterwards, so that an environment wins over one that it wraps.
        @functools.wraps(reset)
        def noting(environment: Any, /, *arguments: Any, **keywords: Any) -> Any:
            self._force_seed(environment)
            result = reset(environment, *arguments, **keywords)
            self._latest = environment
            return result

        @functools.wraps(reset)
        async def noting_async(environment: Any, /, *arguments: Any, **keywords: Any) -> Any:
            self._force_seed(environment)
            result = await reset(environment, *arguments, **keywords)
            self._latest = environment
            return result

        return noting_async if inspect.iscoroutinefunction(reset) else noting


def _seed_generators(environment: Any, seed: int | None) -> None:
    held = getattr(environment, "__dict__", {}).values()
    generators: list[Any] = [random, sys.modules.get("numpy.random", random)]
    for generator in generators + [each for each in held if isinstance(each, random.Random)]:
        generator.seed(seed)


class _Reader:
    """Turns objects into JSON within a budget, and leaves out what cannot be an answer."""

    def __init__(self, modules: set[str]) -> None:
        self.modules = modules
        self._left = MOST_VALUES
        self._variables = {value for value in os.environ.values() if len(value) >= 8}

    def fields_of(self, environment: Any, task: str, modules: list[Message]) -> Message:
        # A server that is only functions keeps its episode in variables of its module.
        variables = {name: each for names in modules for name, each in names.items() if EPISODE.search(name)}
        own = self._members(variables if environment is None else environment)
        current = dict(self._current_entries(own, task, [own, *modules]))
        fields: Message = self._converted({"current": current}, 0) or {}
        return {**fields, **(self._converted(own, 0) or {})}

    def _current_entries(self, own: Message, task: str, scopes: list[Message]) -> Iterator[tuple[str, Any]]:
        """Many environments hold only a key or an index into a table of tasks."""
        near = [*own.items(), *self._members(own.get("state")).items(), *([("task", task)] if task else [])]
        keys = [
            value for name, value in near if re.search("task|id$|name", name) and type(value) in (str, int)
        ]
        indexes = [value for name, value in near if re.search("idx|index", name) and type(value) is int]
        for scope in scopes:
            for name, table in list(scope.items()):
                entries = []
                if type(table) is dict and not name.startswith("__"):
                    entries = [table[key] for key in keys if key in table]
                elif type(table) in (list, tuple) and table and self._members(table[0]):
                    entries = [each for each in table[:MOST_VALUES] if self._id_of(each) in keys]
                    entries += [table[index] for index in indexes if 0 <= index < len(table)]
                if entries:
                    yield name.strip("_").lower(), entries[0]

    def _id_of(self, task: Any) -> Any:
        members = self._members(task)
        found = members.get("id", members.get("task_id", members.get("name")))
        return found if type(found) in (str, int) else None

    def _members(self, value: Any) -> Message:
        if inspect.isclass(value):
            return {}
        is_record = type(value).__module__ in self.modules or hasattr(type(value), "model_fields")
        members = value if isinstance(value, dict) else {}
        with contextlib.suppress(Exception):
            if is_record and not isinstance(value, dict):
                slots = getattr(value, "_fields", None) or getattr(value, "__dataclass_fields__", ())
                members = {name: getattr(value, name) for name in slots} or vars(value)
        if len(members) > MOST_MEMBERS:
            return {}
        named = {str(name).lstrip("_"): each for name, each in list(members.items())}
        return {name: each for name, each in named.items() if not CREDENTIAL.search(name)}

    def _converted(self, value: Any, depth: int) -> Any:
        self._left -= 1
        if isinstance(value, enum.Enum):
            value = value.value
        if type(value).__module__ == "numpy" and getattr(value, "size", math.inf) <= MOST_VALUES_IN_A_LIST:
            value = value.tolist()
        if isinstance(value, str):
            is_kept = len(value) <= LONGEST_TEXT and value not in self._variables
            return value.encode(errors="replace").decode() if is_kept else None
        if isinstance(value, (int, float)):
            return value if -1e300 < value < 1e300 else None
        if depth > DEEPEST or self._left < 0:
            return None
        if isinstance(value, (list, tuple, set, frozenset)) and not hasattr(value, "_fields"):
            return self._list(value, depth)
        members = {name: self._converted(each, depth + 1) for name, each in self._members(value).items()}
        return {name: each for name, each in members.items() if each is not None} or None

    def _list(self, items: Any, depth: int) -> Any:
        before, converted = self._left, []
        for item in list(items) if len(items) <= MOST_VALUES_IN_A_LIST else ():
            converted.append(self._converted(item, depth + 1))
            if before - self._left > MOST_VALUES_IN_A_LIST:
                return None
        return converted if len(converted) == len(items) else None
