"""One episode on an OpenEnv server, in a session of its own."""

import contextlib
import json
import math
import os
import re
from typing import Any
from urllib.parse import urlsplit

from websockets.exceptions import ConnectionClosed, InvalidHandshake
from websockets.sync.client import connect

from agent_view import Json

REPLY_SECONDS = float(os.environ.get("ENVSTUDIO_REPLY_SECONDS", "60")) or None


class RefusedError(Exception):
    """The environment did not take the action, and the episode goes on."""


class ServerError(Exception):
    """The episode cannot go on, through no fault of the model's."""


class FullError(ServerError):
    """The server has no session to spare."""


class Episode:
    def __init__(self, url: str) -> None:
        # The second header asks EnvStudio's server to report a tool that raises, which OpenEnv hides.
        token = os.environ.get("ENVSTUDIO_TOKEN")
        headers = ({"Authorization": f"Bearer {token}"} if token else {}) | {"X-EnvStudio-Rubric": "1"}
        self._open = contextlib.ExitStack()
        try:
            self._socket = self._open.enter_context(
                connect(
                    re.sub("^http", "ws", url.rstrip("/")) + "/ws",
                    additional_headers=headers,
                    proxy=None if urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1") else True,
                    open_timeout=REPLY_SECONDS,
                    max_size=100 * 2**20,
                    # A server that is busy with a step may not answer a ping in time.
                    ping_timeout=None,
                )
            )
        except (OSError, InvalidHandshake) as error:
            raise ServerError(f"No session could be opened at {url}: {error}") from None
        self.steps = 0
        self.is_done = False
        # The sum of the rewards. NaN if the episode has no valid score.
        self.total = 0.0
        self.tool_bug: Json | None = None
        self._has_had_reward = False

    def reset(self, arguments: Json) -> Json:
        try:
            result = self._ask("reset", arguments)
        except RefusedError as error:
            raise ServerError(f"The reset failed: {error}") from None
        self.is_done = result.get("done") is True
        return result

    def step(self, action: Json) -> Json:
        result = self._ask("step", action)
        self.steps += 1
        self.is_done = result.get("done") is True
        if (reward := result.get("reward")) is not None:
            self._has_had_reward = True
            self.total += float(reward)
        elif self.is_done and (self._has_had_reward or "tool_name" not in action):
            # The grader gave no verdict, which is not a score of 0.
            self.total = math.nan
        return result

    def close(self) -> None:
        self._open.close()

    def _ask(self, kind: str, data: Json) -> Json:
        # A full server gives its reason and closes, perhaps before we have sent anything.
        with contextlib.suppress(ConnectionClosed):
            self._socket.send(json.dumps({"type": kind, "data": data}))
        try:
            reply = json.loads(self._socket.recv(REPLY_SECONDS))
        except TimeoutError:
            raise ServerError(f"The environment did not answer a {kind} in {REPLY_SECONDS} s.") from None
        except ConnectionClosed as closed:
            raise ServerError(f"The environment closed the session during a {kind}: {closed}") from None
        answer: Json = reply["data"]
        if reply["type"] != "error":
            observation = answer.get("observation")
            has_failed = isinstance(observation, dict) and observation.get("error") is not None
            self.tool_bug = reply.get("tool_bug") if has_failed else None
            return answer
        message = " ".join([str(answer.get("message")), *map(_fault_text, answer.get("errors") or ())])
        kinds = {
            "CAPACITY_REACHED": FullError,
            "EXECUTION_ERROR": ServerError,
            "VALIDATION_ERROR": RefusedError,
        }
        raise kinds.get(answer.get("code", ""), ServerError)(message)


def _fault_text(fault: Any) -> str:
    return f"{'.'.join(map(str, fault.get('loc', ())))}: {fault.get('msg')}."
