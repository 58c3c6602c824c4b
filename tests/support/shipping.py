"""Projects to ship, and envctl pointed at the Hub's stand-in."""

import random

from support.programs import envctl
from support.projects import plain_app, write_files

ID = "tester/game"
RECORD = ".envstudio-sent.json"
# Only the upload.
QUICK = ("--no-verify", "--no-wait")
# In two halves, so that no scanner takes this file for a leak.
TOKEN = "hf_" + "AbCdEfGhIjKlMnOpQrStUvWxYz01234567"


def small_project(parent, files=None):
    """As people write one by hand: plain FastAPI, and none of the files that `openenv push` insists on."""
    usual = {
        "openenv.yaml": "name: game\n",
        "app.py": plain_app(),
        "Dockerfile": 'FROM python:3.12-slim\nCOPY . .\nCMD ["uvicorn", "app:app", "--port", "7860"]\n',
    }
    return write_files(parent / "mes projets é" / "game", usual | (files or {}))


def noise(size):
    return b"\0" + random.Random(size).randbytes(size - 1)


def on_hub(hub, *arguments, user="tester", env=None, **options):
    return envctl(*arguments, env=hub.variables(user) | (env or {}), **options)


def push(hub, project, *flags, **options):
    return on_hub(hub, "push", project, *QUICK, *flags, **options)


def ending(process):
    """The error and its hint."""
    return ("\n" + process.stderr).rsplit("\nerror: ", 1)[-1]


def failed_with(process, *phrases, code=1):
    assert process.returncode == code, process.stderr
    for phrase in phrases:
        assert phrase in ending(process), ending(process)


def changes(hub):
    """The requests that could have changed something, by the last part of their route."""
    harmless = ("validate-yaml", "preupload/main")
    return [
        request.route.removesuffix("/main").rsplit("/", 1)[-1]
        for request in hub.requests
        if request.server == "hub" and request.method != "GET" and not request.route.endswith(harmless)
    ]


def at(route, fault, times=1):
    """An interceptor that gives the first requests to a route this fault."""
    left = iter(range(times))
    return lambda request: fault if request.route.endswith(route) and next(left, None) is not None else None
