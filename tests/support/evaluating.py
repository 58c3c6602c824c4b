"""Runs `envctl eval`, and reads what it stores."""

import json
import shlex
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

from support.programs import ROOT, envctl

BISECTION = f"program:{shlex.join([sys.executable, str(ROOT / 'examples' / 'bisect_policy.py')])}"


def json_lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


@dataclass
class Run:
    result: dict | None
    said: str

    @property
    def scores(self):
        return self.result["scores"]

    @property
    def folder(self):
        last = self.said.splitlines()[-1]
        return Path(last.removeprefix("The run is in ") if last.startswith("The") else shlex.split(last)[-1])

    @property
    def outcomes(self):
        """The last line of each episode, in the order of their seeds."""
        lines = [line for line in json_lines(self.folder / "episodes.jsonl") if line["end"] != "abandoned"]
        return [line for _, line in sorted({line["episode"]: line for line in lines}.items())]

    def column(self, name):
        return [outcome.get(name) for outcome in self.outcomes]

    def turns(self, seed):
        copy = self.folder.parent / "copy.jsonl"
        assert envctl("runs", "episode", self.folder, seed, copy).returncode == 0
        return [line for line in json_lines(copy) if "step" in line]


def evaluate(*arguments, code=0, **options):
    process = envctl("eval", *arguments, "--json", **options)
    assert process.returncode == code, process.stdout + process.stderr
    return Run(json.loads(process.stdout) if process.stdout else None, process.stderr)


def program(folder, body):
    """A policy whose `body` runs for each `turn`, and calls answer()."""
    path = folder / "my policy.py"
    path.write_text(
        "import json, sys\ndef answer(value): print(json.dumps(value))\n"
        "for line in sys.stdin:\n    turn = json.loads(line)\n"
        + textwrap.indent(textwrap.dedent(body), "    ")
    )
    return f"program:{shlex.join([sys.executable, str(path)])}"
