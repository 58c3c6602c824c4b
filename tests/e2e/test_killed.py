"""The desktop is killed at random moments while it saves files, episodes and runs."""

import random
import re
import subprocess
import time

import pytest

from support.programs import BIN, run, started, succeeded
from support.projects import new_project

pytestmark = pytest.mark.no_docker

# What it says before each kind of saving, and about how many seconds that takes.
MOMENTS = {"saving": 0.03, "playing": 0.15, "evaluating": 0.25}


@pytest.mark.parametrize("kills", [9, pytest.param(150, marks=pytest.mark.full)])
def test_everything_opens_and_nothing_that_was_saved_is_lost(tmp_path, kills):
    project = new_project(tmp_path, "grid", name="maze")
    notes = project / "notes.txt"
    notes.write_text("0\n" * 30_000)
    names = {path.name for path in project.iterdir()}
    variables = {"TEST_FOLDER": str(tmp_path), "TMPDIR": str(tmp_path)}
    seed = random.randrange(1 << 32)
    print("seed", seed)
    chance, said, saved = random.Random(seed), [], 0

    def numbers(word):
        return [int(words[1]) for words in said if words[:1] == [word]]

    for kill in range(kills):
        moment, seconds = list(MOMENTS.items())[kill % len(MOMENTS)]
        command = [BIN / "journey_tests", "KilledTest", "savesUntilKilled"]
        last_round = saved + chance.randint(1, 2)
        with started(
            *command, env=variables | {"TEST_FIRST_ROUND": str(saved + 1)}, stdout=subprocess.PIPE
        ) as desktop:
            for line in desktop.stdout:
                said.append(line.split())
                if said[-1] == [moment, str(last_round)]:
                    time.sleep(chance.uniform(0, seconds))
                    desktop.kill()
            assert desktop.wait() == -9, said[-9:]

        lines = notes.read_text().splitlines()
        saved = int(lines[0])
        assert (lines == [lines[0]] * 30_000, saved >= max(numbers("saved"), default=0)) == (True, True)
        opened = succeeded(run(BIN / "journey_tests", "KilledTest", "opensEverything", env=variables))
        episodes, runs = (
            int(re.search(rf"^{word} (\d+)", opened, re.MULTILINE)[1]) for word in ("episodes", "runs")
        )
        assert episodes >= len(numbers("played"))
        assert runs >= len(numbers("evaluated"))

    assert {path.name for path in project.iterdir()} == names
