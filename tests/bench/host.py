"""Python projects through the host, beside the same projects on OpenEnv's server at its best settings."""

import contextlib
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from bench.figures import ROUNDS, spread, verdict
from bench.server import Running, Work
from support.programs import ROOT, free_port, listening, started
from support.projects import new_project, project_of, serving
from support.wire import step

BEST_SETTINGS = "--loop uvloop --http httptools --ws websockets-sansio --log-level critical --backlog 4096"
APP = f"""
import os, sys, time
sys.path.append({str(ROOT / "tests" / "support")!r})
from reference import GridAction, GridObservation, GridWorld, create_app, without_threads

class Computing(GridWorld):
    def step(self, action):
        sum(number * number for number in range(40_000))
        return super().step(action)

class Sleeping(GridWorld):
    def step(self, action):
        time.sleep(0.5)
        return super().step(action)

KINDS = dict(step=GridWorld, step_async=without_threads(GridWorld), computing=Computing, sleeping=Sleeping)
app = create_app(KINDS[os.environ["KIND"]], GridAction, GridObservation, max_concurrent_envs=4096)
"""


class ToolCalls(Work):
    message = step(type="call_tool", tool_name="calculate", arguments={"expression": "6 * 7"})


class AmongBusyPrograms(Running):
    def load(self, work):
        with contextlib.ExitStack() as busy:
            for _ in range(os.cpu_count()):
                busy.enter_context(started("yes", stdout=subprocess.DEVNULL))
            return self.measure(work)


@contextlib.contextmanager
def stock(folder, app="app:app", **variables):
    port = free_port()
    command = [sys.executable, "-m", "uvicorn", app, "--port", port, *BEST_SETTINGS.split()]
    with listening(port, *command, cwd=folder, env=variables) as url:
        yield Running(url)


@contextlib.contextmanager
def hosted(folder, workers=1, **variables):
    with serving(folder, "--python", sys.executable, "--workers", workers, env=variables) as server:
        yield Running(server.url)


def rates(work, *servers, **options):
    """For each server, the steps a second of each round. Interleaved, and the first round only warms up."""
    rounds = [[each.load(work, **options)["steps_per_s"] for each in servers] for _ in range(ROUNDS + 1)]
    return list(zip(*rounds[1:], strict=True))


def compare(work, ours, theirs):
    our_rates, their_rates = rates(work, ours, theirs)
    ratio = statistics.median(our_rates) / statistics.median(their_rates)
    line = f"{work.title}: {spread(our_rates)} against {spread(their_rates)} a second, {ratio:.1f}×"
    if work.floor is None:
        print(line, flush=True)
    else:
        yield verdict(f"{line}, floor {work.floor}×", ratio >= work.floor)


def time_steps(project):
    for kind, floors in [("step", (2, 4, 4)), ("step_async", (None,) * 3)]:
        with hosted(project, KIND=kind) as ours, stock(project, KIND=kind) as theirs:
            for sessions, floor in zip((1, 64, 1000), floors, strict=True):
                yield from compare(Work(f"{kind}, {sessions:,} at once", floor, sessions), ours, theirs)


def time_busy_machine(project):
    """A trainer keeps the cores busy."""
    with hosted(project, KIND="step") as ours, stock(project, KIND="step") as theirs:
        servers = (AmongBusyPrograms(ours.url), AmongBusyPrograms(theirs.url))
        yield from compare(Work("step, 1 at once, with a busy program on each core", None), *servers)


def time_tool_calls(folder):
    project = new_project(folder, "tasks", "--no-lock")
    # So that no episode ends, and each call does its work.
    calls = {"MAX_CALLS": str(10**9)}
    with hosted(project, **calls) as ours, stock(folder, f"{project.name}.server.app:app", **calls) as theirs:
        yield from compare(ToolCalls("Tool calls on the tasks template, 8 at once", 2, 8), ours, theirs)


def time_workers(project):
    with hosted(project, 2, KIND="computing") as two, hosted(project, KIND="computing") as one:
        yield from compare(Work("A step that computes, on two workers against one", 1.7, 16), two, one)


def time_sleepers(project):
    sessions, seconds = 1000, 10
    with hosted(project, KIND="sleeping") as ours:
        (measured,) = rates(Work("", None, sessions), ours, seconds=seconds)
    share = statistics.median(measured) / (sessions / 0.5)
    line = f"1,000 sessions whose steps sleep 0.5 s: {spread(measured)} a second"
    yield verdict(f"{line}, {share:.0%} of the ideal, floor 90%", share >= 0.9)


def time_host():
    with tempfile.TemporaryDirectory() as name:
        project = project_of(Path(name, "grid"), APP)
        yield from time_steps(project)
        yield from time_busy_machine(project)
        yield from time_tool_calls(Path(name))
        yield from time_workers(project)
        yield from time_sleepers(project)
