"""A large split and a large run in the window, and a regrade."""

import json
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

from bench.figures import ROUNDS, spread, verdict
from bench.play import measure
from support.evaluating import evaluate
from support.programs import ROOT, envctl, succeeded
from support.projects import new_project, replace_in, serving

SUBMIT = 'fixed:{"type": "call_tool", "tool_name": "submit", "arguments": {"answer": "12"}}'
OWN_PYTHON = ("--python", sys.executable)


def project_with(folder, counts):
    project = new_project(folder, "tasks", "--no-lock")
    with open(project / "tasks.jsonl", "w") as file:
        for split, count in counts.items():
            for number in range(count):
                question = f"A shelf holds {number} jars, and 12 more are added. How many jars are on it?"
                task = {"id": f"{split}-{number}", "split": split, "difficulty": "easy", "question": question}
                print(json.dumps({**task, "answer": str(number + 12)}), file=file)
    return project


def time_large_split(folder):
    with serving(project_with(folder / "large", {"test": 10, "train": 100_000}), *OWN_PYTHON) as server:
        rounds = [measure(folder, "tasks", server.url) for _ in range(ROUNDS)]
    assert {each["count"] for each in rounds} == {100_000}
    first, every = ([each[part] / 1000 for each in rounds] for part in ("first", "all"))
    megabytes = [each["megabytes"] for each in rounds]
    yield verdict(
        f"A split of 100,000 tasks: the first after {spread(first, 2)} s, "
        f"all after {spread(every, 2)} s, target 1 s",
        statistics.median(every) < 1,
    )
    yield verdict(
        f"The window's peak memory with it: {spread(megabytes)} MB, target 150 MB", max(megabytes) < 150
    )


def time_large_run(folder):
    project = project_with(folder / "many", {"train": 10_000})
    run = evaluate(
        project,
        *OWN_PYTHON,
        "--policy",
        SUBMIT,
        "--split",
        "train",
        "--rollouts",
        8,
        "--reuse-sessions",
        timeout=3600,
    )
    rounds = [measure(folder, "run", run.folder) for _ in range(ROUNDS)]
    assert {each["episodes"] for each in rounds} == {80_000}
    seconds = [each["open"] / 1000 for each in rounds]
    yield verdict(
        f"Opening a run of 80,000 rollouts: {spread(seconds, 2)} s, target 1 s",
        statistics.median(seconds) < 1,
    )


def time_regrade(folder):
    project = project_with(folder / "regraded", {"train": 125})
    run = evaluate(project, *OWN_PYTHON, "--policy", SUBMIT, "--split", "train", "--rollouts", 8)
    replace_in(project / "server" / "rubrics.py", "[0.9, 0.1]", "[0.8, 0.2]")
    seconds = []
    for _ in range(ROUNDS):
        began = time.monotonic()
        report = json.loads(succeeded(envctl("regrade", run.folder, project, *OWN_PYTHON, "--json")))
        seconds.append(time.monotonic() - began)
        assert (report["episodes"], report["changed"]) == (1000, 992)
    line = f"A regrade of 1,000 episodes: {spread(seconds, 1)} s, target 10 s"
    yield verdict(line, statistics.median(seconds) < 10)


def time_tasks():
    with tempfile.TemporaryDirectory(dir=ROOT / "build") as name:
        os.environ["XDG_DATA_HOME"] = name
        yield from time_large_split(Path(name))
        yield from time_regrade(Path(name))
        yield from time_large_run(Path(name))
