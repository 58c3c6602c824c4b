"""Serves a dataset of Reasoning Gym as an environment of one step, with OpenEnv's task API."""

import importlib.metadata
import logging
import uuid
from random import Random
from typing import Any

from openenv.core.env_server.http_server import create_app
from openenv.core.env_server.interfaces import Environment
from openenv.core.env_server.types import Action, EnvironmentMetadata, Observation, State
from pydantic import Field
from reasoning_gym_tasks import Splits

SPLITS = Splits.from_variables()


class Answer(Action):
    answer: str = Field(description="Only the answer, in the form that the question asks for")


class Question(Observation):
    question: str


class ReasoningGym(Environment[Answer, Question, State]):
    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self) -> None:
        super().__init__()
        self._task = ("train", 0)
        self._state = State()

    def reset(
        self,
        seed: int | None = None,
        episode_id: str | None = None,
        split: str | None = None,
        index: int | None = None,
        **_: Any,
    ) -> Question:
        split = split or "train"
        task = (split, Random(seed).randrange(SPLITS.size_of(split)) if index is None else index)
        _index, entry = SPLITS.item(*task)
        self._task = task
        self._state = State(episode_id=episode_id or str(uuid.uuid4()))
        return Question(question=entry["question"])

    def step(self, action: Answer, timeout_s: float | None = None, **_: Any) -> Question:
        _index, entry = SPLITS.item(*self._task)
        result = Question(question=entry["question"], reward=0.0, done=True)
        self._state.step_count += 1
        if self._state.step_count > 1:
            return result
        try:
            result.reward = SPLITS.score(action.answer, entry)
        except Exception as error:
            # Several graders raise on an answer that they cannot parse. An error would allow a second try.
            logging.warning("The grader raised %r, so the answer scores 0.", error)
            result.metadata["grader_error"] = type(error).__name__
        return result

    @property
    def state(self) -> State:
        return self._state

    def get_metadata(self) -> EnvironmentMetadata:
        return EnvironmentMetadata(
            name=SPLITS.name,
            description="Answer the question.",
            version=importlib.metadata.version("reasoning-gym"),
        )

    def list_splits(self) -> list[str]:
        return list(SPLITS.sizes)

    def num_tasks(self, split: str) -> int:
        return SPLITS.size_of(split)

    def list_tasks(self, split: str) -> list[dict[str, Any]]:
        return self.get_task_range(split)

    def get_task(self, split: str, index: int) -> dict[str, Any]:
        source_index, entry = SPLITS.item(split, index)
        return {"question": entry["question"], "answer": entry["answer"], "source_index": source_index}

    def get_task_range(
        self, split: str, start: int | None = None, stop: int | None = None
    ) -> list[dict[str, Any]]:
        return [self.get_task(split, index) for index in range(SPLITS.size_of(split))[start:stop]]


app = create_app(ReasoningGym, Answer, Question, env_name=SPLITS.name, max_concurrent_envs=256)
