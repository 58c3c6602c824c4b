"""Makes the tool calls of an MCPEnvironment cheaper, with the same results."""

from __future__ import annotations

import sys
from typing import Any

MOST_SCHEMAS = 1000


def speed_up(sessions: int) -> None:
    """Call it on the event loop."""
    if "fastmcp" not in sys.modules:
        return
    # FastMCP runs tools on AnyIO's threads, of which there are 40 for all sessions.
    sys.modules["anyio"].to_thread.current_default_thread_limiter().total_tokens += sessions
    if validators := sys.modules.get("jsonschema.validators"):
        _check_each_schema_once(validators.validator_for({}))


def _check_each_schema_once(validator: Any) -> None:
    """MCP's server and client each check a tool's schema itself on every call, which is 70% of the call."""
    check = validator.check_schema
    sound: set[str] = set()

    def check_once(schema: Any, *arguments: Any, **keywords: Any) -> None:
        text = repr(schema)
        if arguments or keywords or text not in sound:
            check(schema, *arguments, **keywords)
            if len(sound) < MOST_SCHEMAS and not arguments and not keywords:
                sound.add(text)

    validator.check_schema = staticmethod(check_once)
