"""Turns an exception into what the author needs: its cause, its line in their code, and its traceback."""

from __future__ import annotations

import itertools
import os
import re
import signal
import traceback
from collections.abc import Iterator

from . import sources
from .channel import Message

LONGEST_TEXT = 12_000

# Raising one of these is how an app says no.
REFUSALS = {"HTTPException", "RequestValidationError", "ToolError", "WebSocketDisconnect"}
# Errors that an agent's bad input usually causes, such as ValueError and Decimal's, are not among these.
PROGRAMMING_ERRORS = (
    AttributeError,
    ImportError,
    IndexError,
    KeyError,
    NameError,
    OverflowError,
    RecursionError,
    TypeError,
    ZeroDivisionError,
)


def problem(message: str, file: str = "", line: int = 0, text: str = "") -> Message:
    if len(text) > LONGEST_TEXT:
        text = f"{text[: LONGEST_TEXT // 2]}\n[…]\n{text[-LONGEST_TEXT // 2 :]}"
    return {"message": message[:1000], "file": file, "line": line, "traceback": text}


def chain(error: BaseException) -> Iterator[BaseException]:
    """The error and all that led to it, the outermost first."""
    found = [error]
    for each in found:
        yield each
        inner = getattr(each, "exceptions", ())
        for cause in (*(inner if isinstance(inner, tuple) else ()), each.__cause__ or each.__context__):
            if isinstance(cause, BaseException) and not any(cause is known for known in found):
                found.append(cause)


def place_of(error: BaseException) -> tuple[str, int] | None:
    if isinstance(error, SyntaxError) and error.filename and sources.is_users(error.filename):
        return error.filename, error.lineno or 1
    places = [(frame.f_code.co_filename, line or 1) for frame, line in traceback.walk_tb(error.__traceback__)]
    return next((place for place in reversed(places) if sources.is_users(place[0])), None)


def users_fault(error: BaseException) -> BaseException | None:
    """The exception that passed through the user's code, if one did."""
    return next(
        (
            each
            for each in chain(error)
            if place_of(each) and type(each).__name__ not in REFUSALS and not hasattr(each, "exceptions")
        ),
        None,
    )


def is_programming_error(error: BaseException) -> bool:
    """As against a way to refuse a call, or an error in code that the agent had a tool evaluate."""
    file = _origin_of(error).filename
    is_evaluated = file.startswith("<") and not file.startswith("<frozen ")
    return isinstance(error, PROGRAMMING_ERRORS) and not is_evaluated and not _is_raised(error)


def is_slip(error: BaseException) -> bool:
    """A programming error in the user's own code. In a library, the agent's input may have caused it."""
    return is_programming_error(error) and sources.is_users(_origin_of(error).filename)


def is_meant(error: BaseException) -> bool:
    """Whether a raise statement in the user's code made it."""
    return _is_raised(error) and sources.is_users(_origin_of(error).filename)


def is_from_rubric(error: BaseException) -> bool:
    files = (frame.f_code.co_filename for frame, _ in traceback.walk_tb(error.__traceback__))
    return any("/openenv/core/rubrics/" in file for file in files)


def describe(error: BaseException) -> Message:
    shown = traceback.TracebackException.from_exception(error)
    pending: list[traceback.TracebackException | None] = [shown]
    for each in pending:
        if each:
            each.stack[:] = [frame for frame in each.stack if not _is_ours(frame.filename)]
            pending += [each.__cause__, each.__context__]
    detail = error.msg if isinstance(error, SyntaxError) else " ".join(str(error).split())
    message = f"{type(error).__name__}: {detail}" if detail else type(error).__name__
    return problem(message, *(place_of(error) or ("", 0)), "".join(shown.format()))


def describe_failed_import(error: BaseException, root: str) -> Message:
    """`wrong_guess` marks an error that says only that the app is not to be imported by this name."""
    failed_imports = itertools.takewhile(lambda each: isinstance(each, ImportError), chain(error))
    absent = {
        each.name.partition(".")[0]: each
        for each in failed_imports
        if isinstance(each, ModuleNotFoundError) and each.name and not _is_in_project(each.name, root)
    }
    if absent:
        # Projects fall back on the framework's older names, which are not what they lack.
        name = "openenv" if "openenv" in absent else next(iter(absent))
        return {**describe(absent[name]), "missing": name}
    if isinstance(error, SystemExit):
        return {**describe(error), "traceback": ""}
    guessed_wrong = isinstance(error, ModuleNotFoundError) or "attempted relative import" in str(error)
    return {**describe(error), "wrong_guess": isinstance(error, ImportError) and guessed_wrong}


def describe_ending(status: int, crash_log: str) -> Message:
    """`crash_log` is what faulthandler wrote."""
    code = os.waitstatus_to_exitcode(status)
    how = f"with code {code}" if code >= 0 else f"by a signal: {signal.strsignal(-code)}"
    return describe_stacks(
        f"The environment's process ended {how}.", crash_log.partition("Current thread")[2]
    )


def describe_stacks(message: str, crash_log: str) -> Message:
    """By the first thread that is in the user's code."""
    for thread in crash_log.split("\n\n"):
        stack = re.findall(r'File "(.*)", line (\d+) in (.*)', thread)
        # faulthandler writes anything but ASCII as escapes.
        frames = [(file.encode().decode("unicode_escape"), int(line), name) for file, line, name in stack]
        if own := [index for index, (file, _, _) in enumerate(frames) if sources.is_users(file)]:
            lines = [
                f'  File "{file}", line {line}, in {name}'
                for file, line, name in reversed(frames[: own[-1] + 1])
                if not _is_ours(file)
            ]
            return problem(
                message, *frames[own[0]][:2], "\n".join(["Traceback (most recent call last):", *lines])
            )
    return problem(message)


def _origin_of(error: BaseException) -> traceback.FrameSummary:
    frames = traceback.extract_tb(error.__traceback__, limit=-1)
    return frames[0] if frames else traceback.FrameSummary("<never raised>", 0, "")


def _is_raised(error: BaseException) -> bool:
    return (_origin_of(error).line or "").startswith("raise ")


def _is_ours(path: str) -> bool:
    return path.startswith((sources.LAUNCHER, "<frozen importlib"))


def _is_in_project(module: str, root: str) -> bool:
    top = module.partition(".")[0]
    beside = [root, os.path.join(root, "server"), os.path.join(root, "src")]
    paths = [os.path.join(folder, top + ending) for folder in beside for ending in ("", ".py")]
    return top == "envs" or any(map(os.path.exists, paths))
