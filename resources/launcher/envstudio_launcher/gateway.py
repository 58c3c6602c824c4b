"""What stands between uvicorn and the project's app."""

from __future__ import annotations

import base64
import binascii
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


@dataclass
class Gateway:
    app: App
    tracebacks: Tracebacks
    origins: list[str]
    token: str
    is_on_loopback: bool
    answered: Callable[[], None]

    async def __call__(self, scope: Message, receive: Any, send: Send) -> None:
        if scope["type"] != "lifespan" and not self._is_welcome(scope):
            return await refuse(scope, send, 403, "This origin or host may not use the server.")
        if scope["type"] != "lifespan" and not self._has_token(scope):
            return await refuse(
                scope, send, 401, 'This server needs its token, as "Authorization: Bearer TOKEN".'
            )
        has_answered = False

        async def noting(answer: Message) -> None:
            nonlocal has_answered
            has_answered = True
            self.tracebacks.note_answer(answer)
            await send(answer)
            self.answered()

        try:
            await self.app(scope, receive, noting)
        except (Exception, SystemExit) as error:
            if scope["type"] == "lifespan":
                raise
            # Raising again would have uvicorn print it a second time.
            self.tracebacks.note(error, scope["type"] == "http")
            if not has_answered:
                await refuse(scope, send, 500, "Internal Server Error")

    def _has_token(self, scope: Message) -> bool:
        if not self.token or scope["path"].rstrip("/") in ("/health", "/ready"):
            return True
        scheme, _, given = dict(scope["headers"]).get(b"authorization", b"").partition(b" ")
        if scheme.lower() == b"basic":
            try:
                given = base64.b64decode(given).partition(b":")[2]
            except binascii.Error:
                return False
        return scheme.lower() in (b"basic", b"bearer") and hmac.compare_digest(
            given.strip(), self.token.encode()
        )

    def _is_welcome(self, scope: Message) -> bool:
        """Any page in the user's browser can reach loopback, and many environments run what they are sent."""
        headers = {name: value.decode("latin-1").lower() for name, value in scope["headers"]}
        host, origin = headers.get(b"host", ""), headers.get(b"origin")
        allowed = [_authority(each.lower()) for each in self.origins]
        if self.is_on_loopback and host and host not in allowed and not _is_loopback(host):
            return False
        return origin is None or "*" in allowed or _authority(origin) in (host, *allowed)


def unavailable(reason: str) -> App:
    """Stands in for broken code, so that clients get an answer rather than wait."""

    async def app(scope: Message, _receive: Any, send: Send) -> None:
        if scope["type"] != "lifespan":
            await refuse(scope, send, 503, reason)

    return app


async def refuse(scope: Message, send: Send, status: int, detail: str) -> None:
    is_socket = scope["type"] == "websocket"
    if is_socket and (
        status not in (401, 503) or "websocket.http.response" not in scope.get("extensions", {})
    ):
        return await send({"type": "websocket.close"})

    async def sending(answer: Message) -> None:
        if answer.get("status") == 401:
            is_browser = b"sec-fetch-mode" in (headers := dict(scope["headers"])) or b"origin" in headers
            is_browser = is_browser or b"text/html" in headers.get(b"accept", b"")
            challenge = b'Basic realm="The token is the password"' if is_browser else b"Bearer"
            answer["headers"].append((b"www-authenticate", challenge))
        await send({**answer, "type": "websocket." * is_socket + answer["type"]})

    await respond(sending, status, json.dumps({"detail": detail}))


async def respond(send: Send, status: int, body: str, content_type: str = "application/json") -> None:
    headers = [(b"content-type", content_type.encode())]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": body.encode()})


def _authority(origin: str) -> str:
    return origin.rpartition("://")[2].rstrip("/")


def _is_loopback(host: str) -> bool:
    try:
        name = urlsplit("//" + host).hostname or ""
        is_named = name in ("localhost", "0.0.0.0") or name.endswith(".localhost")
        return is_named or ipaddress.ip_address(name).is_loopback
    except ValueError:
        return False
