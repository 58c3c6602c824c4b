"""From a save to the replayed episode, beside what `uvicorn --reload` takes to answer again."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx

from bench.figures import ROUNDS, spread, verdict
from bench.play import measure
from support.programs import free_port, started, wait_until
from support.projects import new_project, replace_in

RULES = "server/my_game_env_environment.py"
# The file, a piece of it that shows in a result, what that becomes, and an action.
EDITS = {
    "python": (RULES, "reward: float = 0.0", "reward: float = 0.%1", {"take": 1}),
    "cpp": ("src/environment.cpp", "{m_table, 0.0}", "{m_table, 0.%1}", {"move": "hold"}),
    "grid": ("level.yaml", "step: -0.1", "step: -0.1%1", {"action": "DOWN"}),
}


def time_studio(folder, template):
    file, old, new, action = EDITS[template]
    project = new_project(folder / template, template, "--no-lock")
    times = measure(folder, "saves", project / file, old, new, json.dumps(action), sys.executable, project)
    assert len(times) == ROUNDS
    return times


def time_uvicorn(folder):
    project, port = new_project(folder / "uvicorn", "python", "--no-lock"), free_port()
    command = [sys.executable, "-m", "uvicorn", "server.app:app", "--reload", "--port", port]
    options = {"cwd": project, "env": {"PYTHONPATH": str(project.parent)}, "stderr": subprocess.DEVNULL}

    def reward(url):
        try:
            return httpx.post(url + "/reset", json={}, timeout=60).json()["reward"]
        except httpx.TransportError:
            return None

    times = []
    url = f"http://127.0.0.1:{port}"
    with started(*command, stdout=subprocess.DEVNULL, **options) as uvicorn:
        wait_until(lambda: reward(url) == 0, "uvicorn")
        for number in range(1, ROUNDS + 1):
            began = time.monotonic()
            replace_in(project / RULES, f"float = 0.{number - 1}", f"float = 0.{number}")
            wait_until(lambda wanted=number / 10: reward(url) == wanted, "the new code")
            times.append((time.monotonic() - began) * 1000)
        # Killed, it would leave its worker behind.
        uvicorn.terminate()
        uvicorn.wait()
    return times


def time_saves():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        theirs, ours = time_uvicorn(folder), time_studio(folder, "python")
        ratio = statistics.median(theirs) / statistics.median(ours)
        yield verdict(
            f"A Python save: uvicorn --reload {spread(theirs)} ms, ours {spread(ours)} ms; "
            f"{ratio:.1f}×, target 8×",
            ratio >= 8,
        )
        for template, title, target in [("grid", "A level's save", 50), ("cpp", "A C++ save", 3000)]:
            times = time_studio(folder, template)
            yield verdict(
                f"{title}: {spread(times)} ms, target {target:,} ms", statistics.median(times) < target
            )
