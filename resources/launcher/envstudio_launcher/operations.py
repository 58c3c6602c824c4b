"""What `envctl serve` adds around a Python app: readiness, metrics, a log, and stopping gently."""

from __future__ import annotations

import asyncio
import contextlib
import json
import re
import sys
import time
import uuid
from collections import Counter, deque
from typing import Any

from .channel import Message
from .gateway import App, Send, refuse, respond
from .metrics import CONTENT_TYPE, Metrics

# Only the start of a message is looked at, since parsing it again would slow every step.
FIRST_TYPE = re.compile(r'\s*\{\s*"type"\s*:\s*"(\w{1,40})"')
CODE = re.compile(r"[A-Z_]{1,40}")
MOST_ERRORS_LOGGED_A_SECOND = 100
STOPPED = "The server has stopped"
STOPPING = "The server is stopping, and takes no new session."


class Operations:
    def __init__(self, app: App, logs_json: bool) -> None:
        self._app = app
        self._logs_json = logs_json
        self._metrics = Metrics()
        self._sockets: dict[str, Send] = {}
        self._turns: Counter[str] = Counter()
        self._requests = 0
        self._is_stopping = False
        self._logged_errors: deque[float] = deque(maxlen=MOST_ERRORS_LOGGED_A_SECOND)

    async def __call__(self, scope: Message, receive: Any, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
        elif scope["type"] == "http":
            await self._serve_request(scope, receive, send)
        elif self._is_stopping:
            self._note_reply("", 0.0, "CAPACITY_REACHED", message=STOPPING)
            await refuse(scope, send, 503, STOPPING)
        else:
            await self._serve_socket(scope, receive, send)

    async def drain(self, seconds: float) -> None:
        self._is_stopping = True
        if (count := len(self._sockets)) and seconds:
            message = f"Stopping. Waiting up to {seconds:g} s for {_sessions(count)}; SIGINT stops now."
            self._say("info", "stopping", message, sessions=count)
        deadline = time.monotonic() + seconds
        while (self._sockets or self._requests) and time.monotonic() < deadline:
            await asyncio.sleep(0.05)
        if (count := len(self._sockets)) and seconds:
            self._say("warning", "sessions_cut", f"The time is up for {_sessions(count)}.", sessions=count)
        for session, send in list(self._sockets.items()):
            self._close(session, message=STOPPED)
            with contextlib.suppress(OSError, RuntimeError):
                await send({"type": "websocket.close", "code": 1001, "reason": STOPPED})

    async def _serve_request(self, scope: Message, receive: Any, send: Send) -> None:
        began, route, is_replaced = time.monotonic(), scope["path"].strip("/"), False

        # An app that has one of our routes keeps it.
        async def watching(answer: Message) -> None:
            nonlocal is_replaced
            if status := answer.get("status"):
                is_replaced = status == 404 and route in ("ready", "metrics")
                if not is_replaced:
                    self._note_status(route, began, status, scope)
            if not is_replaced:
                await send(answer)

        self._requests += 1
        try:
            await self._app(scope, receive, watching)
        finally:
            self._requests -= 1
        if is_replaced and route == "metrics":
            await respond(send, 200, self._metrics.text(len(self._sockets), self._is_stopping), CONTENT_TYPE)
        elif is_replaced:
            status, word = (503, "stopping") if self._is_stopping else (200, "ready")
            await respond(send, status, f'{{"status":"{word}"}}')

    async def _serve_socket(self, scope: Message, receive: Any, send: Send) -> None:
        session, kind, began, was_open = str(uuid.uuid4()), "", 0.0, False

        async def receiving() -> Message:
            nonlocal kind, began
            message: Message = await receive()
            kind, began = _type_of(message), time.monotonic()
            return message

        async def sending(answer: Message) -> None:
            nonlocal kind, was_open
            if was_open and session not in self._sockets:
                return
            if answer["type"] == "websocket.send":
                code, message = _error_in(answer["text"]) if _type_of(answer) == "error" else (None, "")
                self._note_reply(kind, began, code, session=session, message=message)
                self._turns[session] += kind in ("reset", "step") and not code
                kind = ""
            elif answer["type"] == "websocket.accept":
                was_open = True
                self._open(session, send, _peer(scope))
            elif "status" in answer:
                self._note_status("", began, answer["status"], scope)
            await send(answer)

        try:
            await self._app(scope, receiving, sending)
        finally:
            self._close(session)

    def _open(self, session: str, send: Send, peer: str) -> None:
        self._sockets[session] = send
        self._metrics.sessions_opened += 1
        self._log("info", "session_opened", session=session, peer=peer)

    def _close(self, session: str, **fields: str) -> None:
        if self._sockets.pop(session, None):
            self._log("info", "session_closed", session=session, turns=self._turns.pop(session, 0), **fields)

    def _note_status(self, kind: str, began: float, status: int, scope: Message) -> None:
        code = f"HTTP_{status}" if status >= 400 else None
        # These never reached the environment.
        kind = "" if status in (401, 403, 404, 405) else kind
        self._note_reply(kind, began, code, message=scope["path"][:500], peer=_peer(scope))

    def _note_reply(self, kind: str, began: float, code: str | None, **fields: str) -> None:
        now, logged = time.monotonic(), self._logged_errors
        self._metrics.count_reply(kind, now - began, code)
        if code and (len(logged) < MOST_ERRORS_LOGGED_A_SECOND or now - logged[0] >= 1):
            logged.append(now)
            level = "error" if code in ("EXECUTION_ERROR", "FACTORY_ERROR", "HTTP_500") else "warning"
            self._log(level, "request_failed", code=code, **fields)

    def _say(self, level: str, event: str, message: str, **fields: Any) -> None:
        self._log(level, event, message=message, **fields)
        if not self._logs_json:
            print(message if level == "info" else f"{level}: {message}", file=sys.stderr, flush=True)

    def _log(self, level: str, event: str, **fields: Any) -> None:
        if self._logs_json:
            sys.stderr.write(json.dumps({"level": level, "event": event, **fields}) + "\n")


def _sessions(count: int) -> str:
    return f"{count} session" + "s" * (count != 1)


def _peer(scope: Message) -> str:
    return ":".join(map(str, scope.get("client") or ()))


def _type_of(message: Message) -> str:
    found = FIRST_TYPE.match(message.get("text") or "")
    return found[1] if found else ""


def _error_in(text: str) -> tuple[str, str]:
    try:
        data = json.loads(text)["data"]
        code, message = str(data["code"]), str(data.get("message", ""))
    except (ValueError, TypeError, KeyError, RecursionError):
        code, message = "", ""
    return code if CODE.fullmatch(code) else "OTHER", message[:500]
