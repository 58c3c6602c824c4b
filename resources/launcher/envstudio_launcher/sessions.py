"""Learns which session OpenEnv's server makes for a connection."""

from __future__ import annotations

import functools
import sys
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

OPENENV = "openenv.core.env_server"


@dataclass
class Session:
    """Empty until the server has made it, and for a connection that attaches to an existing session."""

    id: str = ""
    environment: Any = None


_current: ContextVar[Session | None] = ContextVar("session", default=None)


def server_class() -> Any:
    """None unless the project uses OpenEnv's server."""
    return getattr(sys.modules.get(f"{OPENENV}.http_server"), "HTTPEnvServer", None)


def follow_session() -> Session:
    """Call it in the connection's task, before the app runs."""
    _note_new_sessions()
    session = _current.get() or Session()
    _current.set(session)
    return session


@functools.cache
def _note_new_sessions() -> None:
    server = server_class()
    if not hasattr(server, "_create_session"):
        return
    create_session = server._create_session

    async def noting(self: Any, *arguments: Any, **keywords: Any) -> Any:
        created = await create_session(self, *arguments, **keywords)
        if (session := _current.get()) and not session.id:
            session.id, session.environment = created
        return created

    server._create_session = noting
