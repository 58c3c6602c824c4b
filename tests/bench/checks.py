"""All three levels of Check, and a full audit, from the command's start to its end."""

import json
import statistics
import tempfile
import time
from pathlib import Path

from bench.figures import ROUNDS, spread, verdict
from bench.tasks import OWN_PYTHON, project_with
from support.programs import envctl, succeeded
from support.projects import new_project


def seconds_to_check(project):
    began = time.monotonic()
    succeeded(envctl("validate", project, *OWN_PYTHON))
    return time.monotonic() - began


def time_audit(project):
    for test in project.glob("tests/episodes/*"):
        test.unlink()
    began = time.monotonic()
    report = json.loads(succeeded(envctl("audit", project, *OWN_PYTHON, "--json", timeout=3600)))
    assert report["audit"]["references"] == 1000
    seconds = time.monotonic() - began
    return verdict(f"An audit of 1,000 tasks: {seconds:.0f} s in one run, target 60 s", seconds < 60)


def time_checks():
    with tempfile.TemporaryDirectory() as folder:
        for template, target in [("python", 10), ("grid", 1), ("tasks", 15)]:
            project = new_project(Path(folder, template), template, "--no-lock")
            times = [seconds_to_check(project) for _ in range(ROUNDS)]
            yield verdict(
                f"Check of the {template} template: {spread(times, 2)} s, target {target} s",
                statistics.median(times) < target,
            )
        yield time_audit(project_with(Path(folder, "audited"), {"train": 1000}))
