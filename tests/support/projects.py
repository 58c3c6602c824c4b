"""Small projects for the tests, and a running `envctl serve`."""

import contextlib
import os
import queue
import re
import signal
import subprocess
import textwrap
import threading
from pathlib import Path

import httpx

from support.programs import BIN, PATIENCE, envctl, started, succeeded

# It starts in a tenth of the time that the framework takes.
PLAIN_APP = """
from fastapi import FastAPI

app = FastAPI()

@app.post("/reset")
def reset():
    return {"observation": {"said": SAID}}

@app.post("/step")
def step(action: dict):
    return {"observation": {"said": SAID}, "reward": eval(action.get("run", "0")), "done": False}
"""


def plain_app(head='SAID = "app"'):
    """`head` defines SAID, which each observation holds. A step's reward is its `run`, evaluated."""
    return textwrap.dedent(head) + "\n" + PLAIN_APP


def acting_app(body, head=""):
    """Each step runs `body`, which may set `said` and `reward`, and ends the episode."""
    return f"""
import os
from pathlib import Path
from fastapi import FastAPI
{textwrap.dedent(head)}
HERE = Path(__file__).resolve().parent
app = FastAPI()

@app.post("/reset")
def reset():
    return {{"observation": {{"said": ""}}}}

@app.post("/step")
def step(action: dict):
    said, reward = "", 0.0
{textwrap.indent(textwrap.dedent(body), "    ")}
    return {{"observation": {{"said": said}}, "reward": reward, "done": True}}
"""


def seeded_app(body, reset='{"observation": {"seed": app.seed}}'):
    """A plain server. Each step runs `body`, which sees `seed` and `action`, and may change `reply`."""
    return f"""
import json, os, sqlite3, time
from fastapi import FastAPI, HTTPException, Response
from pydantic import BaseModel
app = FastAPI()

class Reset(BaseModel):
    seed: int = 0

@app.post("/reset")
def reset(given: Reset):
    app.seed, app.steps = given.seed, 0
    return {reset}

@app.post("/step")
def step(action: dict):
    seed, app.steps = app.seed, app.steps + 1
    reply = {{"observation": {{}}, "reward": 0.0, "done": True}}
{textwrap.indent(textwrap.dedent(body), "    ")}
    return Response(json.dumps(reply), media_type="application/json")
"""


def framework_app(action="pick: int = Field(ge=0, le=3)", reset="pass", step="pass", arguments="**kwargs"):
    """An app on OpenEnv's server. `reset` and `step` are bodies, which may change the dictionary `seen`."""

    def body(text):
        return textwrap.indent(textwrap.dedent(text), " " * 8)

    return f"""
import random, tempfile, time
from typing import Literal
from openenv.core.env_server import Action, Environment, Observation, State, create_app
from pydantic import Field
KEPT = []

class Act(Action):
    {action}

class Obs(Observation):
    text: str = ""
    message: str = ""
    legal_actions: list[int] = []

class Game(Environment):
    SUPPORTS_CONCURRENT_SESSIONS = True
    _state = State()

    def reset(self, seed=None, episode_id=None, {arguments}):
        self._state, seen = State(episode_id=episode_id), {{}}
{body(reset)}
        return Obs(**seen)

    def step(self, action, **kwargs):
        self._state.step_count += 1
        seen = {{"reward": getattr(action, "pick", 0) / 3, "done": True}}
{body(step)}
        return Obs(**seen)

    @property
    def state(self):
        return self._state

app = create_app(Game, Act, Obs, max_concurrent_envs=16)
"""


def project_of(folder, app, manifest="", files=None):
    return write_files(folder, {"openenv.yaml": "name: game\n" + manifest, "app.py": app} | (files or {}))


def said_by(server):
    """The SAID of a plain app."""
    return httpx.post(server.url + "/reset", timeout=PATIENCE).json()["observation"]["said"]


def write_files(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def new_project(parent, template, *flags, name="my_game_env"):
    return Path(succeeded(envctl("init", name, "--template", template, "-o", parent, *flags)))


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def replace_in(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


def line_of(path, words):
    return next(number for number, line in enumerate(path.read_text().splitlines(), 1) if words in line)


def processes_marked(mark):
    """The ids of the live processes that have `mark` among their variables."""
    found = set()
    for entry in Path("/proc").glob("[0-9]*/environ"):
        with contextlib.suppress(OSError):
            if mark.encode() in entry.read_bytes():
                found.add(int(entry.parent.name))
    return found - {os.getpid()}


class Serving:
    def __init__(self, process):
        self.process = process
        self.said = ""
        self._lines = queue.Queue()
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        for line in self.process.stderr:
            self._lines.put(line)
        self._lines.put(None)

    def wait_for(self, words):
        """What it says from now up to the line with these words."""
        heard = ""
        while words not in heard:
            line = self._lines.get(timeout=PATIENCE)
            assert line is not None, f"It ended without saying {words!r}:\n{self.said}"
            heard += line
            self.said += line
        return heard

    def wait_until_ready(self):
        self.url = re.search(r'Serving .*? at (http[^"\s]+)', self.wait_for("Serving "))[1]
        return self.url


@contextlib.contextmanager
def serving(project, *flags, ready=True, **options):
    with started(
        BIN / "envctl", "serve", project, "--port", 0, *flags, stderr=subprocess.PIPE, **options
    ) as process:
        server = Serving(process)
        try:
            if ready:
                server.wait_until_ready()
            yield server
        finally:
            # SIGTERM would wait for any episode that the test has left unfinished.
            process.send_signal(signal.SIGINT)
            process.wait(PATIENCE)
