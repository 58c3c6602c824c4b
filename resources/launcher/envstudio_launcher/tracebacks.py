"""Finds the exceptions that a server catches and answers with a bare message."""

from __future__ import annotations

import logging
import os
import sys
from collections.abc import Callable
from typing import Any

from . import problems, stepnotes
from .channel import Message

SERVER_FAULTS = ("EXECUTION_ERROR", "FACTORY_ERROR", "SESSION_ERROR")


class Tracebacks:
    """OpenEnv and FastAPI answer from inside their `except` blocks, where the exception can still be read."""

    def __init__(self, report: Callable[[Message], None]) -> None:
        self._report = report

    def note_answer(self, answer: Message) -> None:
        """Call it with each ASGI message, before that is sent."""
        if error := sys.exc_info()[1]:
            is_fault = answer.get("status") == 500 or any(
                code in (answer.get("text") or "") for code in SERVER_FAULTS
            )
            self.note(error, is_fault)

    def note(self, error: BaseException, is_fault: bool, is_printed: bool = False) -> None:
        """Without `is_fault`, it counts only if it passed through the user's code."""
        cause = problems.users_fault(error) or (error if is_fault else None)
        if cause is None or "_envstudio_reported" in vars(cause):
            return
        vars(cause)["_envstudio_reported"] = True
        problem = problems.describe(cause)
        # A tool that answers an exception with a ToolError has foreseen it.
        problem["is_unforeseen"] = not any(map(problems.is_meant, problems.chain(error)))
        problem["is_programming_error"] = problems.is_programming_error(cause)
        is_slip = problem["file"] and problems.is_slip(cause)
        if is_slip or (problem["file"] and problems.is_from_rubric(cause)):
            place = f"{os.path.relpath(problem['file'])}:{problem['line']}"
            stepnotes.note_bug({"message": f"{problem['message']} ({place})", "is_slip": is_slip})
        if not is_printed:
            print(problem["traceback"], end="", file=sys.stderr, flush=True)
        self._report(problem)

    def follow_logging(self) -> None:
        """A tool's exception is only logged."""
        make_record = logging.getLogRecordFactory()

        def noting(*arguments: Any, **keywords: Any) -> logging.LogRecord:
            record = make_record(*arguments, **keywords)
            if isinstance(record.exc_info, tuple) and record.exc_info[1] and record.levelno >= logging.ERROR:
                self.note(record.exc_info[1], False, is_printed=True)
            return record

        logging.setLogRecordFactory(noting)

    def follow_openenv_tools(self) -> None:
        """The exception of a tool made with MCPEnvironment.tool() is not even logged."""
        module = sys.modules.get("openenv.core.env_server.mcp_environment")
        tool_error = getattr(module, "ToolError", None)
        if tool_error is None:
            return

        def noting(**fields: Any) -> Any:
            if error := sys.exc_info()[1]:
                self.note(error, False)
            return tool_error(**fields)

        vars(module)["ToolError"] = noting
