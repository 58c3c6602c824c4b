"""What the private copy adds to a run, for a project with 2 GB of data."""

import os
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from bench.figures import ROUNDS, spread, verdict
from support.programs import envctl, succeeded
from support.projects import new_project


def add_data(folder):
    """Half in ten large files, and half in 20,000 small ones."""
    for count, size in [(10, 100_000_000), (20_000, 50_000)]:
        content = os.urandom(size)
        for number in range(count):
            path = folder / str(number % 100) / f"{size}-{number}.bin"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
    os.sync()


def seconds_to_run(project, home, *flags):
    variables = {"XDG_CACHE_HOME": str(home / "cache"), "XDG_DATA_HOME": str(home / "data")}
    began = time.monotonic()
    one_episode = ("--policy", "random", "-n", 1, "--python", sys.executable)
    succeeded(envctl("eval", project, *one_episode, *flags, env=variables))
    return time.monotonic() - began


def time_copies():
    # /tmp may be in memory.
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
        home = Path(folder)
        project = new_project(home / "project", "python", "--no-lock")
        add_data(project / "data")
        in_place, first, later = [], [], []
        for _ in range(ROUNDS):
            shutil.rmtree(home / "cache", ignore_errors=True)
            os.sync()
            in_place.append(seconds_to_run(project, home, "--in-place"))
            first.append(seconds_to_run(project, home))
            os.sync()
            later.append(seconds_to_run(project, home))
        print(f"One episode beside 2 GB, in place: {spread(in_place, 1)} s; first copy: {spread(first, 1)} s")
        yield verdict(
            f"The same from the second time on: {spread(later, 1)} s, target 2 s more than in place",
            statistics.median(later) < statistics.median(in_place) + 2,
        )
