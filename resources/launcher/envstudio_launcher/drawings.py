"""Tells a client that asks what an environment's `render_web` and `web_actions` give. No route does."""

from __future__ import annotations

import functools
import json
import logging
import sys
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from .channel import Message
from .gateway import App, Send

REQUEST_HEADER = b"x-envstudio-drawing"

# Gets the environment that the framework makes for the connection.
_environments: ContextVar[list[Any] | None] = ContextVar("environments", default=None)


@dataclass
class WithDrawings:
    """Adds `drawing` beside the `data` of an observation message."""

    app: App

    async def __call__(self, scope: Message, receive: Any, send: Send) -> None:
        if scope["type"] != "websocket" or REQUEST_HEADER not in dict(scope["headers"]):
            return await self.app(scope, receive, send)
        _follow_sessions()
        environments: list[Any] = []
        _environments.set(environments)

        async def sending(answer: Message) -> None:
            text = answer.get("text") or ""
            if environments and _draws(environments[0]) and text.startswith('{"type":"observation"'):
                try:
                    drawing = json.dumps(_drawing(environments[0], json.loads(text)["data"]))
                    answer = {**answer, "text": f'{text[:-1]},"drawing":{drawing}}}'}
                except Exception:
                    # The step has happened, so its answer still stands.
                    logging.getLogger("envstudio").exception(
                        "The environment could not draw its observation."
                    )
            await send(answer)

        await self.app(scope, receive, sending)


@functools.cache
def _follow_sessions() -> None:
    server = getattr(sys.modules.get("openenv.core.env_server.http_server"), "HTTPEnvServer", None)
    if server is None or not hasattr(server, "_create_session"):
        return
    create_session = server._create_session

    async def noting(self: Any, *arguments: Any, **keywords: Any) -> Any:
        session = await create_session(self, *arguments, **keywords)
        if (environments := _environments.get()) is not None:
            environments.append(session[1])
        return session

    server._create_session = noting


def _own_method(environment: Any, name: str) -> Any:
    method = getattr(environment, name, None)
    return None if getattr(method, "__module__", "").startswith("openenv.core.") else method


def _draws(environment: Any) -> bool:
    return bool(_own_method(environment, "render_web") or _own_method(environment, "web_actions"))


def _drawing(environment: Any, data: Message) -> Message:
    observation = {**data["observation"], "reward": data.get("reward"), "done": data.get("done")}
    render, list_actions = _own_method(environment, "render_web"), _own_method(environment, "web_actions")
    return {
        "html": render(observation) if render else None,
        "actions": list(list_actions(observation)) if list_actions and not observation["done"] else [],
    }
