"""The debugger's and the language server's targets, from what playbench measures."""

import os
import statistics
import sys
import tempfile

from bench.figures import spread, verdict
from bench.play import measure


def time_editing():
    os.environ["ENVSTUDIO_TOOLS"] = sys.prefix
    with tempfile.TemporaryDirectory() as folder:
        times = measure(folder, "edit", sys.executable)
    cold, *warm = (time / 1000 for time in times["pauses"])
    yield verdict(
        f"Paused inside step 200: {spread(warm, 2)} s, and {cold:.1f} s the first time, target 2 s",
        statistics.median(warm) < 2,
    )
    completions, keys = times["completions"], times["keys"]
    yield verdict(
        f"Completions: {spread(completions)} ms, target 150 ms", statistics.median(completions) < 150
    )
    yield verdict(f"Key to frame meanwhile: {spread(keys, 1)} ms, target 16 ms", statistics.median(keys) < 16)
