"""Measures what docs/benchmarks.md reports, and exits with 1 if a target is missed. Run by ./dev bench."""

import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PIL import ImageChops, ImageGrab

from bench.checks import time_checks
from bench.copies import time_copies
from bench.editing import time_editing
from bench.evals import time_evaluation
from bench.figures import ROUNDS, spread, verdict
from bench.host import time_host
from bench.pages import time_pages
from bench.play import time_play
from bench.saves import time_saves
from bench.server import compare_servers
from bench.shipping import time_shipping
from bench.tasks import time_tasks
from support.programs import BIN, run, started, succeeded, wait_until

AGENT_COLOR = (0x6C, 0x9B, 0xFF)


def agent_top():
    """The top edge of the agent's colour in the middle of the screen, if it is there."""
    middle = ImageGrab.grab(bbox=(420, 130, 1100, 600)).convert("RGB")
    masks = [
        band.point(lambda value, wanted=wanted: 255 * (value == wanted))
        for band, wanted in zip(middle.split(), AGENT_COLOR, strict=True)
    ]
    box = ImageChops.darker(ImageChops.darker(masks[0], masks[1]), masks[2]).getbbox()
    return box and box[1] + 1


def launch_and_move():
    """Seconds from launch until an arrow key has moved the agent on screen, and peak megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "envstudio").mkdir()
        (Path(folder) / "envstudio" / "settings.ini").write_text("[General]\ntheme=dark\n")
        wait_until(lambda: not agent_top(), "an empty screen")
        began = time.monotonic()
        variables = {"XDG_CONFIG_HOME": folder, "XDG_DATA_HOME": folder}
        with started(
            BIN / "envstudio", "grid_world", "--port", 0, env=variables, stderr=subprocess.DEVNULL
        ) as studio:
            before = wait_until(agent_top, "the agent")
            succeeded(
                run("xdotool", "search", "--onlyvisible", "--name", "EnvStudio", "windowfocus", "--sync")
            )
            succeeded(run("xdotool", "key", "--delay", 0, "Down"))
            wait_until(lambda: (agent_top() or 0) > before, "the move")
            seconds = time.monotonic() - began
            peak = re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{studio.pid}/status").read_text())[1]
    return seconds, int(peak) * 1024 / 1e6


def time_desktop():
    seconds, megabytes = zip(*(launch_and_move() for _ in range(ROUNDS)), strict=True)
    yield verdict(
        f"Launch to a played move: {spread(seconds, 2)} s, target 1 s", statistics.median(seconds) < 1
    )
    yield verdict(f"Desktop's peak memory: {spread(megabytes)} MB, target 150 MB", max(megabytes) < 150)


PARTS = {
    "server": compare_servers,
    "host": time_host,
    "launch": time_desktop,
    "play": time_play,
    "saves": time_saves,
    "edit": time_editing,
    "check": time_checks,
    "copy": time_copies,
    "eval": time_evaluation,
    "tasks": time_tasks,
    "pages": time_pages,
    "ship": time_shipping,
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(PARTS):
        sys.exit(f"There is no benchmark {unknown.pop()}. Choose from: {', '.join(PARTS)}.")
    print(f"Medians of {ROUNDS} rounds, with the lowest and highest.")
    results = [met for part in sys.argv[1:] or PARTS for met in PARTS[part]()]
    sys.exit(0 if all(results) else 1)
