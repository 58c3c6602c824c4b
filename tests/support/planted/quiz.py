"""A small environment of tasks and a grader, whose parts a test can replace."""

import json
import textwrap
from dataclasses import dataclass, field

from support.programs import PATIENCE, envctl, succeeded
from support.projects import write_files

APP = """
import json, math, random, re
from pathlib import Path
from typing import Literal
from openenv.core.env_server import Action, Environment, Observation, State, create_app

TASKS = json.loads(Path(__file__).with_name("tasks.json").read_text())


def grade(answer, task):
    right = task["answer"]
{grade}


class Answer(Action):
{action}


class Question(Observation):
    question: str = ""
    note: str = ""


class Quiz(Environment):
    SUPPORTS_CONCURRENT_SESSIONS = True
    _state = State()

    def reset(self, seed=None, episode_id=None, split="train", index=None, **_):
        tasks = [task for task in TASKS if task["split"] == split]
        self.task = random.Random(seed).choice(tasks) if index is None else tasks[index]
        self._state, seen = State(episode_id=episode_id), {{}}
{reset}
        return Question(**{{"question": self.task["question"], **seen}})

    def step(self, action, **_):
        self._state.step_count += 1
        steps, seen = self._state.step_count, {{}}
{step}
        return Question(**seen)

    @property
    def state(self):
        return self._state

    def list_splits(self):
        return list(dict.fromkeys(task["split"] for task in TASKS))

    def list_tasks(self, split):
        tasks = [task for task in TASKS if task["split"] == split]
        return [{{"id": task["id"], "question": task["question"]}} for task in tasks]


app = create_app(Quiz, Answer, Question, env_name="quiz", max_concurrent_envs=8)
"""

MANIFEST = """
spec_version: 1
name: quiz
type: space
runtime: fastapi
app: server.app:app
port: 8000
validation:
  reward: {{range: [-1.0, 1.0], floor_margin: 0.1}}
  resources: {{cpu: 1.0, memory_mb: 1024, disk_mb: 1024, episode_timeout_s: 60.0}}
  capabilities: {{verifier: {{kind: reward_channel}}{capabilities}}}
  types: {{tags: [quiz]}}
"""
EXACT = "return float(answer.strip().casefold() == right.casefold())"
ONE_TRY = "seen.update(reward=grade(action.answer, self.task) if steps == 1 else 0.0, done=True)"


def tasks_of(make, count=24):
    """`make` gives the question and the answer for a number. The last six are the split `test`."""
    made = [make(number) for number in range(count)]
    return [
        {
            "id": f"q{number}",
            "split": "test" if count - number <= 6 else "train",
            "question": question,
            "answer": str(answer),
        }
        for number, (question, answer) in enumerate(made)
    ]


def sum_of(number):
    one, other = 17 + 13 * number, 5 + number * number
    return f"A farmer has {one} sheep in one field, plus {other} in another. How many has she?", one + other


SUMS = tasks_of(sum_of)


def changed(**by_id):
    return [task | by_id.get(task["id"], {}) for task in SUMS]


@dataclass(frozen=True)
class Quiz:
    grade: str = EXACT
    tasks: list = field(default_factory=lambda: SUMS)
    action: str = "answer: str"
    reset: str = ""
    step: str = ONE_TRY
    capabilities: str = ""
    manifest: str = ""
    # The actions of a test episode on the first task.
    test: list = field(default_factory=list)

    def write(self, folder):
        def code(text, depth):
            return textwrap.indent(textwrap.dedent(text).strip("\n"), "    " * depth)

        parts = {"grade": 1, "action": 1, "reset": 2, "step": 2}
        files = {
            "openenv.yaml": MANIFEST.format(capabilities=self.capabilities) + self.manifest,
            "server/app.py": APP.format(
                **{name: code(getattr(self, name), depth) for name, depth in parts.items()}
            ),
            "server/tasks.json": json.dumps(self.tasks),
        }
        project = write_files(folder / "quiz", files)
        if self.test:
            actions = [word for action in self.test for word in ("--action", json.dumps(action))]
            succeeded(envctl("play", project, "--task", "q0", *actions, "--keep", "solved"))
        return project


def audit(target, *flags, verb="audit"):
    """The report, with its criteria by id."""
    process = envctl(verb, target, "--json", "--timeout", PATIENCE / 2, *flags, timeout=10 * PATIENCE)
    assert process.stdout, process.stderr
    report = json.loads(process.stdout)
    assert process.returncode == (0 if report["passed"] else 1)
    return report | {"criteria": {each["id"]: each for each in report["criteria"]}}


def alarms_in(report):
    return {
        name: each["status"]
        for name, each in report["criteria"].items()
        if each["status"] in ("failed", "warning", "note")
    }
