"""The rules of the environment."""

import os
import uuid
from dataclasses import dataclass
from random import Random
from typing import Any

from openenv.core.env_server.interfaces import Environment
from openenv.core.env_server.types import EnvironmentMetadata

from template_name.models import TemplateNameAction, TemplateNameObservation, TemplateNameState


@dataclass(frozen=True)
class Settings:
    max_steps: int

    @classmethod
    def from_variables(cls) -> "Settings":
        return cls(max_steps=int(os.environ.get("MAX_STEPS", "20")))


class TemplateNameEnvironment(Environment[TemplateNameAction, TemplateNameObservation, TemplateNameState]):
    # Each session has its own instance, and they share nothing that changes.
    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings
        self.reset()

    def reset(
        self, seed: int | None = None, episode_id: str | None = None, **_: Any
    ) -> TemplateNameObservation:
        # Take all chance from this generator, so that a seed repeats its episode.
        self._random = Random(seed)
        self._state = TemplateNameState(
            episode_id=episode_id or str(uuid.uuid4()), steps_left=self._settings.max_steps
        )
        return self._observe(reward=0.0)

    def step(
        self, action: TemplateNameAction, timeout_s: float | None = None, **_: Any
    ) -> TemplateNameObservation:
        if self._state.steps_left == 0:
            return self._observe(reward=0.0)
        self._state.step_count += 1
        self._state.steps_left -= 1
        # The rules go here: change the state by the action, and choose the reward.
        return self._observe(reward=0.0)

    @property
    def state(self) -> TemplateNameState:
        return self._state

    def get_metadata(self) -> EnvironmentMetadata:
        return EnvironmentMetadata(name="template_name", description="Template Name", version="0.1.0")

    def _observe(self, reward: float) -> TemplateNameObservation:
        return TemplateNameObservation(
            # insert: observation-values
            reward=reward,
            done=self._state.steps_left == 0,
        )
