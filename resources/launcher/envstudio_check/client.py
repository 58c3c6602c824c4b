"""Plays an episode through the project's typed client, and tells what that loses on the way.

request   root, paths, modules (to try in turn), name (of the class). The episode comes later, so that the
          slow imports overlap the server's start: once standard input closes, it has held url, reset,
          actions, calls (one of each tool, which the client need only be able to write) and has_state
answer    `skipped` with a reason; or `problem` (as the launcher has it), `doing` and `step`; or `dropped`: by
          part (action, result, observation, outcome, state, metadata), the `names` that were lost and the
          first `step`
"""

from __future__ import annotations

import contextlib
import copy
import dataclasses
import importlib
import json
import os
import sys
import typing
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

sys.path.insert(1, str(Path(__file__).parents[1]))

from envstudio_launcher import problems, shortcuts, sources

Message = dict[str, Any]


class CannotTryError(Exception):
    pass


def import_client(request: Message) -> Any:
    failures = []
    for module in request["modules"]:
        try:
            return getattr(importlib.import_module(module), request["name"])
        except Exception as error:
            failures.append(error)
    if missing := problems.describe_failed_import(failures[0], request["root"]).get("missing"):
        raise CannotTryError(f"{sys.executable} lacks {missing}, which the client imports.")
    raise failures[0]


def action_classes(client_class: type) -> list[Any]:
    bases = (base for each in client_class.__mro__ for base in vars(each).get("__orig_bases__", ()))
    declared = next((found[0] for base in bases if (found := typing.get_args(base))), None)
    with contextlib.suppress(Exception):
        declared = typing.get_type_hints(vars(client_class)["_step_payload"]).get("action", declared)
    if declared in (Any, None) and any(each.__name__ == "MCPClientBase" for each in client_class.__mro__):
        return [importlib.import_module("openenv.core.env_server.mcp_types").CallToolAction]
    if typing.get_origin(declared) is dict or declared is dict:
        return [dict]
    classes = [each for each in typing.get_args(declared) or (declared,) if isinstance(each, type)]
    for each in classes:
        classes += each.__subclasses__()
    return classes


def typed_action(client: Any, action: Message) -> Any:
    """A class may stand for a whole action, or for the arguments of one tool."""
    for action_class in action_classes(type(client)):
        for fields in (each for each in (action, action.get("arguments")) if isinstance(each, dict)):
            with contextlib.suppress(Exception):
                typed = action_class(**fields)
                tool = action.get("tool_name") if action.get("type") == "call_tool" else None
                if tool is None or client._step_payload(typed).get("tool_name") == tool:
                    return typed
    if not action_classes(type(client)):
        raise CannotTryError("The client does not say which class its actions have.")
    raise TypeError(f"None of its action classes takes {json.dumps(action)[:200]}, which the server does.")


def members(value: Any) -> Message:
    if isinstance(value, dict):
        return value
    if hasattr(value, "model_fields_set"):
        return {name: getattr(value, name) for name in (*value.model_fields_set, *(value.model_extra or ()))}
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return dict(getattr(value, "__dict__", {}))


def lost_fields(sent: Message, parsed: Any) -> Iterator[str]:
    """A field may go by another name, or inside another."""
    kept = members(parsed)
    inner = {name: value for each in kept.values() for name, value in members(each).items()}
    renamed = [repr(value) for name, value in kept.items() if name not in sent]
    for name, value in sent.items():
        if name not in (*kept, *inner, "metadata", "reward", "done") and repr(value) not in renamed:
            yield name


class Trial:
    def __init__(self, client: Any) -> None:
        self.client = client
        self.doing = "connect"
        self.step = 0
        self.dropped: dict[str, Message] = {}
        self._parse_result = client._parse_result
        self._watch("_parse_result", self._compare_result)
        self._watch("_parse_state", lambda sent, parsed: self._note("state", lost_fields(sent, parsed)))

    def play(self, episode: Message) -> None:
        self.doing = "send an action"
        actions = [(action, typed_action(self.client, action)) for action in episode["actions"]]
        for call in episode["calls"]:
            self._compare_action(call, typed_action(self.client, call))
        self.doing = "connect"
        with self.client.sync() if hasattr(self.client, "sync") else self.client as session:
            self.doing = "reset"
            session.reset(**episode["reset"])
            for action, typed in actions:
                self.doing, self.step = "step", self.step + 1
                self._compare_action(action, typed)
                session.step(typed)
            self.doing, self.step = "read the state", 0
            if episode["has_state"]:
                session.state()

    def _watch(self, method: str, compare: Callable[[Message, Any], None]) -> None:
        parse = getattr(self.client, method)

        def watched(payload: Message) -> Any:
            sent = copy.deepcopy(payload)
            parsed = parse(payload)
            compare(sent, parsed)
            return parsed

        setattr(self.client, method, watched)

    def _compare_action(self, action: Message, typed: Any) -> None:
        payload = self.client._step_payload(typed)
        defaults = {name: field.default for name, field in getattr(type(typed), "model_fields", {}).items()}
        lost = (name for name, value in action.items() if name not in payload and value != defaults.get(name))
        self._note("action", (name for name in lost if action[name] not in (None, "", [], {})))

    def _compare_result(self, sent: Message, result: Any) -> None:
        self._note("result", self._lost_outcome(sent, result, lambda parsed: parsed))
        if all(hasattr(getattr(result, "observation", None), name) for name in ("reward", "done")):
            self._note("outcome", self._lost_outcome(sent, result, lambda parsed: parsed.observation))
        seen, parsed = sent.get("observation") or {}, getattr(result, "observation", None)
        # A client may unwrap a tool's result in any way that it likes.
        if "tool_name" not in seen:
            self._note("observation", lost_fields(seen, parsed))
        held = {**(getattr(result, "metadata", None) or {}), **(members(parsed).get("metadata") or {})}
        metadata = sent.get("metadata") or seen.get("metadata") or {}
        self._note("metadata", (name for name in metadata if name not in {**held, **members(parsed)}))

    def _lost_outcome(self, sent: Message, result: Any, holder: Callable[[Any], Any]) -> Iterator[str]:
        """A few steps may all give 0 and false, which a client that drops them has too."""
        for name, other in (("reward", 0.625), ("done", True)):
            given, got = sent.get(name), getattr(holder(result), name, None)
            if not given and self.step > 0:
                with contextlib.suppress(Exception):
                    given, got = (
                        other,
                        getattr(holder(self._parse_result(copy.deepcopy({**sent, name: other}))), name),
                    )
            if given and got != given:
                yield name

    def _note(self, part: str, names: Iterator[str]) -> None:
        for name in names:
            lost = self.dropped.setdefault(part, {"names": [], "step": self.step})["names"]
            if name not in lost:
                lost.append(name)


def try_client(request: Message) -> Message:
    sys.path[:2] = request["paths"]
    sources.compile_users_files_afresh()
    trial = None
    doing = "be imported"
    try:
        with shortcuts.quick_imports():
            client_class = import_client(request)
        episode = json.loads(sys.stdin.read() or "null")
        if episode is None:
            return {}
        doing = "be created"
        trial = Trial(client_class(base_url=episode["url"]))
        trial.play(episode)
    except CannotTryError as reason:
        return {"skipped": str(reason)}
    except Exception as error:
        progress = {"doing": trial.doing, "step": trial.step} if trial else {"doing": doing}
        return {"problem": problems.describe(error), **progress}
    return {"dropped": trial.dropped}


if __name__ == "__main__":
    Path(sys.argv[2]).write_text(json.dumps(try_client(json.loads(Path(sys.argv[1]).read_bytes()))))
    # A thread that the client has left behind must not keep the process.
    os._exit(0)
