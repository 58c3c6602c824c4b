"""Tells a client that asks what an environment's `render_web` and `web_actions` give. No route does."""

from __future__ import annotations

import json
import logging
from dataclasses import dataclass
from typing import Any

from .channel import Message
from .gateway import App, Send
from .sessions import follow_session

REQUEST_HEADER = b"x-envstudio-drawing"


@dataclass
class WithDrawings:
    """Adds `drawing` beside the `data` of an observation message."""

    app: App

    async def __call__(self, scope: Message, receive: Any, send: Send) -> None:
        if scope["type"] != "websocket" or REQUEST_HEADER not in dict(scope["headers"]):
            return await self.app(scope, receive, send)
        session = follow_session()

        async def sending(answer: Message) -> None:
            text = answer.get("text") or ""
            if _draws(session.environment) and text.startswith('{"type":"observation"'):
                try:
                    drawing = json.dumps(_drawing(session.environment, json.loads(text)["data"]))
                    answer = {**answer, "text": f'{text[:-1]},"drawing":{drawing}}}'}
                except Exception:
                    # The step has happened, so its answer still stands.
                    logging.getLogger("envstudio").exception(
                        "The environment could not draw its observation."
                    )
            await send(answer)

        await self.app(scope, receive, sending)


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
