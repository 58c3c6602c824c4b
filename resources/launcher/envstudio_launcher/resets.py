"""Publishes the arguments of an environment's reset, which OpenEnv's server drops in silence if unknown."""

from __future__ import annotations

import ast
import contextlib
import inspect
import json
import sys
import textwrap
import typing
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from . import sources
from .channel import Message
from .gateway import App, Send
from .libraries import users_modules

OF_THE_FRAMEWORK: Message = {
    "seed": {"anyOf": [{"type": "integer"}, {"type": "null"}], "default": None},
    "episode_id": {"anyOf": [{"type": "string"}, {"type": "null"}], "default": None},
}
MOST_TASKS = 1000
TYPE_NAMES = {bool: "boolean", int: "integer", float: "number", str: "string"}


@dataclass
class WithResetSchema:
    """Adds `reset` to the answer of /schema."""

    app: App

    async def __call__(self, scope: Message, receive: Any, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] != "/schema":
            return await self.app(scope, receive, send)
        answers: list[Message] = []

        async def holding(answer: Message) -> None:
            answers.append(answer)

        await self.app(scope, receive, holding)
        # Whatever is odd about the answer or the class, the app's own answer still stands.
        with contextlib.suppress(Exception):
            schemas = json.loads(b"".join(answer.get("body", b"") for answer in answers))
            if "action" in schemas and "reset" not in schemas:
                body = json.dumps({**schemas, "reset": reset_schema(_environment_class())}).encode()
                headers = [pair for pair in answers[0]["headers"] if pair[0] != b"content-length"]
                headers.append((b"content-length", str(len(body)).encode()))
                answers = [{**answers[0], "headers": headers}, {"type": "http.response.body", "body": body}]
        for answer in answers:
            await send(answer)


def reset_schema(environment: type) -> Message:
    """`x-open` says that the reset may take other keywords too, and `x-tasks` lists tasks to try on it."""
    schema: Message = {"type": "object", "title": "ResetArguments", "properties": dict(OF_THE_FRAMEWORK)}
    for method in _resets_of(environment):
        parameters = list(inspect.signature(method).parameters.values())[1:]
        for parameter in parameters:
            if parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
                schema["properties"].setdefault(parameter.name, _schema_of(method, parameter, schema))
        keywords = next((each.name for each in parameters if each.kind is each.VAR_KEYWORD), None)
        if keywords is None or not _add_keys_read(method, keywords, schema):
            break
    if any(name.startswith("task") for name in schema["properties"]) and (tasks := _tasks_in_source()):
        schema["x-tasks"] = tasks
    return schema


def _tasks_in_source() -> list[Message]:
    """From the project's one dictionary named TASKS. A task's other fields may hold its answer."""
    found = {
        id(tasks): tasks
        for names in (vars(module) for module in users_modules())
        if type(tasks := names.get("TASKS")) is dict
    }
    if len(found) != 1 or len(table := found.popitem()[1]) > MOST_TASKS:
        return []

    def described(task: Any) -> Message:
        fields = task if isinstance(task, dict) else getattr(task, "__dict__", {})
        return {name: fields[name] for name in ("description", "difficulty") if type(fields.get(name)) is str}

    return [{"id": key, **described(task)} for key, task in table.items() if type(key) in (str, int)]


def _environment_class() -> type:
    """Fails unless the project has exactly one that no other derives from."""
    base = sys.modules["openenv.core.env_server.interfaces"].Environment
    found = [base]
    for each in found:
        found += each.__subclasses__()
    leaves = (each for each in found if not each.__subclasses__() and not inspect.isabstract(each))
    files = {(inspect.getfile(each), each.__qualname__): each for each in leaves}
    (only,) = (each for (file, _), each in files.items() if sources.is_users(file))
    return typing.cast(type, only)


def _resets_of(environment: type) -> Iterator[Any]:
    """The one that the server calls, and then those that it may hand its keywords to."""
    for name in ("reset_async", "reset"):
        for each in environment.__mro__:
            if name in vars(each) and not each.__module__.startswith("openenv.core."):
                yield inspect.unwrap(vars(each)[name])


def _schema_of(method: Any, parameter: inspect.Parameter, whole: Message) -> Message:
    schema: Message = {}
    with contextlib.suppress(Exception):
        hint = typing.get_type_hints(method)[parameter.name]
        schema = sys.modules["pydantic"].TypeAdapter(hint).json_schema()
        if definitions := schema.pop("$defs", None):
            whole.setdefault("$defs", {}).update(definitions)
    return _with_default(schema, parameter.default)


def _with_default(schema: Message, default: Any) -> Message:
    if type(default) not in TYPE_NAMES:
        return schema
    return {**(schema or {"type": TYPE_NAMES[type(default)]}), "default": default}


def _add_keys_read(method: Any, keywords: str, schema: Message) -> bool:
    """True if the method hands them to another reset."""
    tree = ast.parse(textwrap.dedent(inspect.getsource(method)))
    parents = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}
    hands_on = False
    for use in (node for node in ast.walk(tree) if isinstance(node, ast.Name) and node.id == keywords):
        parent = parents[use]
        call = parents.get(parent)
        key, default = _key_read_by(parent, call)
        if isinstance(key, ast.Constant) and isinstance(key.value, str):
            schema["properties"].setdefault(key.value, _with_default({}, getattr(default, "value", None)))
        elif isinstance(call, ast.Call) and ast.unparse(call.func) in (
            "super().reset",
            "super().reset_async",
            "self.reset",
        ):
            hands_on = True
        elif not isinstance(use.ctx, ast.Del):
            schema["x-open"] = True
    return hands_on


def _key_read_by(parent: ast.AST, call: ast.AST | None) -> tuple[ast.AST | None, ast.AST | None]:
    """The key and its default, in `kwargs[key]`, `key in kwargs` and `kwargs.get(key, default)`."""
    if isinstance(parent, ast.Subscript):
        return parent.slice, None
    if isinstance(parent, ast.Compare):
        return parent.left, None
    if isinstance(parent, ast.Attribute) and parent.attr in ("get", "pop") and isinstance(call, ast.Call):
        key, default, *_ = *call.args, None, None
        return key, default
    return None, None
