"""What stands between uvicorn, or the host, and the project's app."""

from __future__ import annotations

import hmac
import ipaddress
import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from .channel import Message
from .tracebacks import Tracebacks

Send = Callable[[Message], Awaitable[None]]
App = Callable[[Message, Any, Send], Awaitable[None]]

# The host's key, and the address and port of its client.
HOST_HEADER = b"x-envstudio-host"


@dataclass
class Gateway:
    app: App
    tracebacks: Tracebacks
    key: str
    admits_others: bool
    answered: Callable[[], None]

    async def __call__(self, scope: Message, receive: Any, send: Send) -> None:
        if scope["type"] != "lifespan" and not self._admit(scope):
            return await refuse(scope, send, 403, "This origin or host may not use the server.")
        has_answered = False

        def noting(answer: Message) -> Awaitable[None]:
            nonlocal has_answered
            has_answered = True
            self.tracebacks.note_answer(answer)
            self.answered()
            return send(answer)

        try:
            await self.app(scope, receive, noting)
        except (Exception, SystemExit) as error:
            if scope["type"] == "lifespan":
                raise
            # Raising again would have uvicorn print it a second time.
            self.tracebacks.note(error, scope["type"] == "http")
            if not has_answered:
                await refuse(scope, send, 500, "Internal Server Error")

    def _admit(self, scope: Message) -> bool:
        """The host has checked its own clients. Their address takes the place of the host's in `scope`."""
        headers = dict(scope["headers"])
        key, _, peer = headers.get(HOST_HEADER, b"").partition(b" ")
        if not hmac.compare_digest(key, self.key.encode()):
            return self.admits_others and _is_from_this_machine(headers)
        address, _, port = peer.decode().rpartition(":")
        scope["client"] = (address, int(port))
        scope["headers"] = [pair for pair in scope["headers"] if pair[0] != HOST_HEADER]
        return True


def unavailable(reason: str) -> App:
    """Stands in for broken code, so that clients get an answer rather than wait."""

    async def app(scope: Message, _receive: Any, send: Send) -> None:
        if scope["type"] != "lifespan":
            await refuse(scope, send, 503, reason)

    return app


async def refuse(scope: Message, send: Send, status: int, detail: str) -> None:
    prefix = "websocket." if scope["type"] == "websocket" else ""
    if prefix and (status != 503 or "websocket.http.response" not in scope.get("extensions", {})):
        return await send({"type": "websocket.close"})
    headers = [(b"content-type", b"application/json")]
    await send({"type": prefix + "http.response.start", "status": status, "headers": headers})
    await send({"type": prefix + "http.response.body", "body": json.dumps({"detail": detail}).encode()})


def _is_from_this_machine(headers: dict[bytes, bytes]) -> bool:
    """Any page in the user's browser can reach loopback, and many environments run what they are sent."""
    host = headers.get(b"host", b"localhost").decode("latin-1").lower()
    origin = headers.get(b"origin", b"").decode("latin-1").lower()
    try:
        name = urlsplit("//" + host).hostname or ""
        is_loopback = name == "localhost" or ipaddress.ip_address(name).is_loopback
    except ValueError:
        return False
    return is_loopback and origin in ("", "http://" + host)
