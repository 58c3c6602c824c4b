"""Runs OpenEnv's own handler of /ws on the session's thread, which is what makes a hosted step fast.

OpenEnv hands each step from its event loop to the session's thread and back, and that costs more than most
steps. The handler is a coroutine, so any thread can resume it. While resets, steps and requests for the
state follow each other, the session's thread does so, and reads and writes the link itself. Anything else is
handled on the event loop. The replies are OpenEnv's own either way, whichever release the project uses.
"""

from __future__ import annotations

import asyncio
import functools
import threading
import types
from collections.abc import Callable, Coroutine, Generator
from typing import Any

from . import link
from .channel import Message
from .connection import Connection
from .gateway import App
from .link import Link
from .sessions import OPENENV, follow_session

# The handler yields this to be resumed on the other side.
SWITCH = object()


class _ThisThread(threading.local):
    runs_handler = False


_this_thread = _ThisThread()


@types.coroutine
def _switch() -> Generator[Any, None, None]:
    yield SWITCH


def prepare(server: Any) -> None:
    """Adapts the two methods of an HTTPEnvServer that the handler may call from the session's thread."""
    kind = type(server)

    async def run_in_session_executor(session_id: str, func: Any, *arguments: Any, **keywords: Any) -> Any:
        if _this_thread.runs_handler:
            return func(*arguments, **keywords)
        return await kind._run_in_session_executor(server, session_id, func, *arguments, **keywords)

    async def destroy_session(session_id: str) -> None:
        if _this_thread.runs_handler:
            await _switch()
        await kind._destroy_session(server, session_id)

    server._run_in_session_executor = run_in_session_executor
    server._destroy_session = destroy_session


class ThreadedConnection(Connection):
    def __init__(self, to_host: Link, server: Any) -> None:
        super().__init__(to_host, answers_each=True)
        self._server = server
        self._session = follow_session()
        self._is_on_thread = False
        self._may_use_thread = True

    async def serve(self, app: App, scope: Message) -> None:
        await self._drive(super().serve(app, scope))

    async def receive(self) -> Message:
        if not self._has_connected:
            return await super().receive()
        frame = None
        if self._is_on_thread:
            frame = self._link.wait()
            if frame and frame[0] == link.PLAY:
                return {"type": "websocket.receive", "text": frame[1].decode()}
            # After a silence too, since OpenEnv needs the thread to close an idle session.
            await _switch()
        frame = frame or await self._link.next()
        # An MCP message can tell the client its session's id, and requests with that id need the thread too.
        self._may_use_thread = self._may_use_thread and frame[0] == link.PLAY and self._is_synchronous
        if self._may_use_thread and self._executor():
            await _switch()
        return self._event_of(frame)

    @functools.cached_property
    def _is_synchronous(self) -> bool:
        environment = self._session.environment
        return not hasattr(environment, "mcp_session") and all(
            getattr(getattr(environment, name, None), "__module__", "") == f"{OPENENV}.interfaces"
            for name in ("reset_async", "step_async")
        )

    def _executor(self) -> Any:
        """None unless the session has a thread to itself."""
        executor = self._server._session_executors.get(self._session.id)
        return None if executor is getattr(self._server, "_shared_session_executor", None) else executor

    @types.coroutine
    def _drive(self, handler: Coroutine[Any, None, None]) -> Generator[Any, None, None]:
        resume: Callable[[], Any] = functools.partial(handler.send, None)
        while True:
            try:
                awaited = resume()
            except StopIteration:
                return
            resume = functools.partial(handler.send, None)
            if awaited is SWITCH:
                self._link.leave_loop()
                loop = asyncio.get_running_loop()
                yield from loop.run_in_executor(self._executor(), self._resume_on_thread, handler)
                continue
            try:
                yield awaited
            except BaseException as error:
                resume = functools.partial(handler.throw, error)

    def _resume_on_thread(self, handler: Coroutine[Any, None, None]) -> None:
        self._is_on_thread = _this_thread.runs_handler = True
        try:
            handler.send(None)
        finally:
            self._is_on_thread = _this_thread.runs_handler = False
