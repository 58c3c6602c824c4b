"""The rules of the environment, as tools."""

import os
import uuid
from dataclasses import dataclass
from random import Random
from typing import Annotated, Any, Literal

from openenv.core.env_server.types import EnvironmentMetadata
from pydantic import Field

from template_name.models import Outcome, TemplateNameObservation, TemplateNameState
from template_name.server.scored_tools import ScoredTools


@dataclass(frozen=True)
class Settings:
    max_steps: int

    @classmethod
    def from_variables(cls) -> "Settings":
        return cls(max_steps=int(os.environ.get("MAX_STEPS", "20")))


class TemplateNameEnvironment(ScoredTools):
    # Each session has its own instance, and they share nothing that changes.
    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self, settings: Settings) -> None:
        super().__init__("template_name", tools=[self.act])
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
        return TemplateNameObservation(**self._outcome().model_dump(), reward=0.0)

    def act(
        self,
        # insert: action-parameters
    ) -> Outcome:
        """Takes one step."""
        if not self.is_over():
            self._state.steps_left -= 1
            # The rules go here: change the state by the arguments, and choose the reward.
            self.reward = 0.0
        return self._outcome()

    def is_over(self) -> bool:
        return self._state.steps_left == 0

    @property
    def state(self) -> TemplateNameState:
        return self._state

    def get_metadata(self) -> EnvironmentMetadata:
        return EnvironmentMetadata(name="template_name", description="Template Name", version="0.1.0")

    def _outcome(self) -> Outcome:
        return Outcome(
            # insert: observation-values
        )
