"""All three levels of Check, from the command's start to its end."""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from bench.figures import ROUNDS, spread, verdict
from support.programs import envctl, succeeded
from support.projects import new_project


def seconds_to_check(project):
    began = time.monotonic()
    succeeded(envctl("validate", project, "--python", sys.executable))
    return time.monotonic() - began


def time_checks():
    with tempfile.TemporaryDirectory() as folder:
        for template, target in [("python", 10), ("grid", 1)]:
            project = new_project(Path(folder, template), template, "--no-lock")
            times = [seconds_to_check(project) for _ in range(ROUNDS)]
            yield verdict(
                f"Check of the {template} template: {spread(times, 2)} s, target {target} s",
                statistics.median(times) < target,
            )
