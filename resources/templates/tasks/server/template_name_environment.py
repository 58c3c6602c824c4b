"""The tasks and the tools."""

import json
import os
import uuid
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Annotated, Any

from openenv.core.env_server.types import EnvironmentMetadata
from pydantic import Field

from template_name.models import Outcome, TemplateNameObservation, TemplateNameState
from template_name.server.calculator import calculated
from template_name.server.rubrics import Submission, make_rubric
from template_name.server.scored_tools import ScoredTools

Task = dict[str, Any]


@dataclass(frozen=True)
class Settings:
    splits: dict[str, list[Task]]
    max_calls: int

    @classmethod
    def from_variables(cls) -> "Settings":
        splits: dict[str, list[Task]] = {}
        with open(Path(__file__).parents[1] / "tasks.jsonl", encoding="utf-8-sig") as lines:
            for task in (json.loads(line) for line in lines if line.strip()):
                splits.setdefault(task.pop("split", "train"), []).append(task)
        return cls(splits, max_calls=int(os.environ.get("MAX_CALLS", "8")))


class TemplateNameEnvironment(ScoredTools):
    # Each session has its own instance, and they share nothing that changes.
    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self, settings: Settings) -> None:
        super().__init__("template_name", tools=[self.calculate, self.submit])
        self._settings = settings
        self.rubric = self._grader = make_rubric()
        self.reset()

    def reset(
        self,
        seed: int | None = None,
        episode_id: str | None = None,
        split: str | None = None,
        index: int | None = None,
        **_: Any,
    ) -> TemplateNameObservation:
        tasks = self._tasks_of(split or self.list_splits()[0])
        self._task = Random(seed).choice(tasks) if index is None else tasks[index]
        calls = self._settings.max_calls
        self._state = TemplateNameState(
            episode_id=episode_id or str(uuid.uuid4()),
            task_id=str(self._task.get("id", "")),
            calls_left=calls,
        )
        return TemplateNameObservation(message=self._task["question"], calls_left=calls, reward=0.0)

    def calculate(
        self, expression: Annotated[str, Field(max_length=200, description="Such as (3 + 4) * 2")]
    ) -> Outcome:
        """Works out an expression of numbers, + - * / and brackets."""
        return self._answer(calculated(expression))

    def submit(self, answer: Annotated[str, Field(description="Only the answer")]) -> Outcome:
        """Submits the final answer, and ends the episode."""
        if not self.is_over():
            right = self._task["answer"]
            references = [str(each) for each in (right if isinstance(right, list) else [right])]
            self.reward = self._grader(Submission(answer, references), None)
        outcome = self._answer("Submitted")
        self._state.submitted = True
        return outcome

    def is_over(self) -> bool:
        return self._state.submitted or self._state.calls_left == 0

    @property
    def state(self) -> TemplateNameState:
        return self._state

    def get_metadata(self) -> EnvironmentMetadata:
        return EnvironmentMetadata(
            name="template_name",
            description="Answer the question, and submit only the answer.",
            version="0.1.0",
        )

    # OpenEnv's task API. Anyone who can reach the server can call it, so it leaves out the answers.
    def list_splits(self) -> list[str]:
        return list(self._settings.splits)

    def num_tasks(self, split: str) -> int:
        return len(self._tasks_of(split))

    def list_tasks(self, split: str) -> list[Task]:
        return self.get_task_range(split)

    def get_task(self, split: str, index: int) -> Task:
        return _without_answer(self._tasks_of(split)[index])

    def get_task_range(self, split: str, start: int | None = None, stop: int | None = None) -> list[Task]:
        return [_without_answer(task) for task in self._tasks_of(split)[start:stop]]

    def _tasks_of(self, split: str) -> list[Task]:
        if split not in self._settings.splits:
            raise ValueError(f"There is no split {split!r}. The splits are {', '.join(self.list_splits())}.")
        return self._settings.splits[split]

    def _answer(self, message: str) -> Outcome:
        if self.is_over():
            return Outcome(message="The episode is over", calls_left=self._state.calls_left)
        self._state.calls_left -= 1
        return Outcome(message=message, calls_left=self._state.calls_left)


def _without_answer(task: Task) -> Task:
    return {name: value for name, value in task.items() if name not in ("answer", "hidden")}
