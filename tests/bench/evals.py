"""Random play on Grid World: in envctl, and as the same loop through OpenEnv's client and server."""

import json
import os
import random
import statistics
import subprocess
import tempfile
import time

from openenv.core import GenericEnvClient

from bench.figures import ROUNDS, spread, verdict
from support.programs import BIN, reference_server

MOVES = ["UP", "DOWN", "LEFT", "RIGHT"]


def ours(episodes):
    """Steps a second from the command's start to its end, and peak megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        command = [BIN / "envctl", "eval", "grid_world", "--policy", "random", "--episodes", str(episodes)]
        began = time.monotonic()
        process = subprocess.Popen(
            [*command, "--json", "--output", folder], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        peak = 0
        # Not wait4(), whose figure includes the memory of the Python that forked it.
        while os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is None:
            with open(f"/proc/{process.pid}/status") as status:
                peak = next((int(line.split()[1]) for line in status if line.startswith("VmHWM")), peak)
            time.sleep(0.01)
        seconds = time.monotonic() - began
        scores = json.loads(process.communicate()[0])["scores"]
    assert scores["episodes"] == episodes
    return scores["steps"] / seconds, peak * 1024 / 1e6


def theirs(url, episodes=50):
    steps = 0
    with GenericEnvClient(base_url=url).sync() as client:
        began = time.monotonic()
        for seed in range(episodes):
            choose = random.Random(seed).choice
            result = client.reset(seed=seed)
            while not result.done:
                result = client.step({"action": choose(MOVES)})
                steps += 1
        return steps / (time.monotonic() - began)


def time_evaluation():
    with reference_server("grid_world") as url:
        python, native = zip(*((theirs(url), ours(10_000)[0]) for _ in range(ROUNDS)), strict=True)
    rate = statistics.median(native)
    ratio = rate / statistics.median(python)
    yield verdict(f"Evaluation, steps a second: {spread(native)}, target 200,000", rate >= 200_000)
    yield verdict(
        f"Through OpenEnv's client and server: {spread(python)}; {ratio:.0f}×, target 30×", ratio >= 30
    )
    megabytes = ours(100_000)[1]
    yield verdict(f"Peak memory for 100,000 episodes: {megabytes:.0f} MB, target 200 MB", megabytes < 200)
