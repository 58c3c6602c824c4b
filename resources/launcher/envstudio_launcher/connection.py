"""Gives the app a WebSocket that the host has passed over a link, as uvicorn would."""

from __future__ import annotations

import contextlib
import http.client
import json
from urllib.parse import unquote

from . import link
from .channel import Message
from .gateway import App
from .link import Frame, Link

NORMAL, NO_CODE, RESTARTING = 1000, 1005, 1012


def scope_of(head: bytes) -> Message:
    request, *lines = head.strip().split(b"\n")
    path, _, query = request.split()[1].partition(b"?")
    headers = [(name.lower(), value.strip()) for name, _, value in (line.partition(b":") for line in lines)]
    offered = b",".join(value for name, value in headers if name == b"sec-websocket-protocol")
    return {
        "type": "websocket",
        "asgi": {"version": "3.0", "spec_version": "2.4"},
        "http_version": "1.1",
        "scheme": "ws",
        "root_path": "",
        "path": unquote(path.decode("latin-1")),
        "raw_path": path,
        "query_string": query,
        "headers": headers,
        "subprotocols": offered.decode("latin-1").replace(",", " ").split(),
        "extensions": {"websocket.http.response": {}},
    }


class Connection:
    def __init__(self, to_host: Link, answers_each: bool = False) -> None:
        """`answers_each` tells the host that each message gets exactly one reply."""
        self._link = to_host
        self._answers_each = answers_each
        self._has_connected = False
        self._is_accepted = False
        self._is_closed = False
        self._denial: Message = {"status": 403}
        self._denial_body = b""

    async def serve(self, app: App, scope: Message) -> None:
        await app(scope, self.receive, self.send)
        self._denial = {"status": 500}
        self.close(NORMAL)

    async def receive(self) -> Message:
        if not self._has_connected:
            self._has_connected = True
            return {"type": "websocket.connect"}
        return self._event_of(await self._link.next())

    async def send(self, event: Message) -> None:
        kind = event["type"]
        if kind == "websocket.send":
            if (text := event.get("text")) is not None:
                self._link.send(link.TEXT, text.encode())
            else:
                self._link.send(link.BINARY, event["bytes"])
        elif kind == "websocket.accept":
            headers = list(event.get("headers") or ())
            if chosen := event.get("subprotocol"):
                headers.append((b"sec-websocket-protocol", chosen.encode()))
            self._is_accepted = True
            acceptance = {"headers": _lines_of(headers), "answers_each": self._answers_each}
            self._link.send(link.ACCEPT, json.dumps(acceptance).encode())
        elif kind == "websocket.close":
            self.close(event.get("code", NORMAL), event.get("reason") or "")
        elif kind == "websocket.http.response.start":
            self._denial = event
        elif kind == "websocket.http.response.body":
            self._denial_body += event.get("body", b"")
            if not event.get("more_body"):
                self.close(NORMAL)

    def close(self, code: int, reason: str = "") -> None:
        if self._is_closed:
            return
        self._is_closed = True
        with contextlib.suppress(OSError):
            if self._is_accepted:
                self._link.send(link.CLOSE, code.to_bytes(2, "big") + reason.encode())
            else:
                self._link.send(link.DENY, self._denial_response())

    def _denial_response(self) -> bytes:
        status = self._denial["status"]
        headers = {
            **dict(self._denial.get("headers") or ()),
            b"content-length": b"%d" % len(self._denial_body),
            b"connection": b"close",
        }
        head = f"HTTP/1.1 {status} {http.client.responses.get(status, '')}\r\n"
        return f"{head}{_lines_of(list(headers.items()))}\r\n".encode("latin-1") + self._denial_body

    @staticmethod
    def _event_of(frame: Frame) -> Message:
        kind, payload = frame
        if kind == link.CLOSE:
            code = int.from_bytes(payload[:2], "big") or NO_CODE
            return {"type": "websocket.disconnect", "code": code, "reason": payload[2:].decode()}
        if kind == link.BINARY:
            return {"type": "websocket.receive", "bytes": payload}
        return {"type": "websocket.receive", "text": payload.decode()}


def _lines_of(headers: list[tuple[bytes, bytes]]) -> str:
    return "".join(
        b" ".join((name + b": " + value).split()).decode("latin-1") + "\r\n" for name, value in headers
    )
