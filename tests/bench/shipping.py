"""A level's first image, with none of its steps in Docker's cache."""

import statistics
import tempfile
import time
from pathlib import Path

from bench.figures import ROUNDS, spread, verdict
from support.engine import debian_image, docker
from support.programs import envctl, succeeded
from support.projects import new_project


def seconds_to_ship(project, base):
    began = time.monotonic()
    image = succeeded(
        envctl("build", project, "--no-cache", "--base-image", base, "--tag", "envstudio-bench")
    )
    seconds = time.monotonic() - began
    docker("rmi", image)
    return seconds


def time_shipping():
    with tempfile.TemporaryDirectory() as folder:
        project, base = new_project(Path(folder), "grid"), debian_image("bookworm")
        times = [seconds_to_ship(project, base) for _ in range(ROUNDS)]
    yield verdict(f"A level's first image: {spread(times, 1)} s, target 30 s", statistics.median(times) < 30)
