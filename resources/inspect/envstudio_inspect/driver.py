"""Carries out the request, and turns whatever goes wrong into one event."""

import contextlib
import importlib
import importlib.metadata
import json
import os
import re
import signal
import sys
import traceback
from pathlib import Path
from typing import Any

from . import tell

LIBRARIES = ("inspect-ai", "openai", "anthropic", "torch", "transformers")
LONGEST_MESSAGE = 2000


def stop(*_: object) -> None:
    """Inspect takes Ctrl+C as the sign to write what it has. It gets a few seconds for that."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    signal.alarm(4)
    signal.raise_signal(signal.SIGINT)


def secrets() -> list[str]:
    named = re.compile(r"(_API_KEY|_TOKEN|_SECRET_ACCESS_KEY)$|^ENVSTUDIO_SECRET_")
    values = [value for name, value in os.environ.items() if named.search(name)]
    values += json.loads(os.environ.get("ENVSTUDIO_CONCEALED", "[]"))
    # A short one is a stand-in such as "none", and also a word in other places.
    return sorted((value for value in values if len(value) >= 8), key=len, reverse=True)


def scrub(path: Path) -> None:
    """A server that refuses a key often quotes it, and Inspect logs the answer."""
    content = clean = path.read_bytes()
    for secret in secrets():
        clean = clean.replace(json.dumps(secret, ensure_ascii=False)[1:-1].encode(), "••••".encode())
    if clean != content:
        path.write_bytes(clean)


def convert(source: str, target: Path) -> None:
    from inspect_ai.log import read_eval_log, write_eval_log

    write_eval_log(read_eval_log(source, format="eval"), str(target), format="json")


def evaluate(parameters: dict[str, Any], scratch: Path) -> None:
    import inspect_ai

    from .parameters import UsageError, eval_arguments

    arguments = eval_arguments(parameters)
    # An older Inspect, in an interpreter of the user's, lacks some of the hooks.
    with contextlib.suppress(ImportError):
        importlib.import_module(".progress", __package__)
    # Without a task's name, Inspect takes the path as a pattern below the working folder.
    if (file := Path(arguments["tasks"])).exists():
        arguments["tasks"] = re.sub(r"([*?[])", r"[\1]", os.path.relpath(file))
    tell("activity", text="Loading the task and the model")
    folder = Path(arguments["log_dir"])
    earlier = set(folder.glob("*.json"))
    try:
        logs = inspect_ai.eval(**arguments)
    except BaseException:
        for unfinished in set(folder.glob("*.json")) - earlier:
            scrub(unfinished)
        raise
    if not logs:
        raise UsageError(f"Inspect found no task in {parameters['task']}.", "Name one as FILE.py@NAME.")

    versions = {}
    for name in LIBRARIES:
        if name.replace("-", "_") in sys.modules:
            versions[name] = importlib.metadata.version(name)
    tell("versions", versions=versions)
    paths: list[str] = []
    for log in logs:
        path = Path(log.location)
        if log.location.endswith(".eval"):
            path = scratch / f"{len(paths)}.json"
            convert(log.location, path)
        scrub(path)
        paths.append(str(path))
    tell("logs", paths=paths, locations=[log.location for log in logs])


def explain(error: Exception) -> None:
    kind = type(error).__name__
    message = re.sub(r"\[/?(bold|blue|red|green)[a-z ]*\]", "", str(getattr(error, "message", error)))
    message = message.strip().removeprefix("ERROR: ")
    if kind == "PrerequisiteError" and (wanted := re.search(r"pip install (?:--upgrade )?(.+)", message)):
        tell("needs", packages=wanted[1].split())
    if kind == "ValidationError" and callable(errors := getattr(error, "errors", None)):
        message = " ".join(f'"{".".join(map(str, one["loc"]))}": {one["msg"]}.' for one in errors())

    libraries = (sys.prefix, sys.base_prefix, str(Path(__file__).parents[1]), "<")
    frames = [f for f in traceback.extract_tb(error.__traceback__) if not f.filename.startswith(libraries)]
    place = f"{frames[-1].filename}:{frames[-1].lineno}" if frames else ""
    if isinstance(error, SyntaxError):
        message, place = error.msg, f"{error.filename}:{error.lineno}"
    hint = getattr(error, "hint", "")
    if isinstance(error, ModuleNotFoundError):
        hint = f"Install it for {sys.executable}, or choose another interpreter with --inspect-python."
    if kind not in ("UsageError", "PrerequisiteError", "ValidationError", "ValueError"):
        message = f"{kind}: {message}"
    tell(
        "error",
        message=" ".join(message.split())[:LONGEST_MESSAGE],
        hint=hint,
        place=place,
        usage=kind == "UsageError" or (kind == "ValidationError" and not frames),
    )


def main() -> int:
    # The shell that starts us has told us to ignore it.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, stop)
    file = Path(sys.argv[1])
    request = json.loads(file.read_bytes())
    try:
        if "convert" in request:
            convert(request["convert"], file.with_name("log.json"))
            tell("logs", paths=[str(file.with_name("log.json"))])
        else:
            evaluate(request["parameters"], file.parent)
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        explain(error)
        return 1
    return 0
