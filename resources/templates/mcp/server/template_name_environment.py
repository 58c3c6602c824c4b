"""The rules of the game, as tools."""

import os
import uuid
from dataclasses import dataclass
from random import Random
from typing import Annotated, Any

from openenv.core.env_server.types import EnvironmentMetadata
from pydantic import Field

from template_name.models import Outcome, TemplateNameObservation, TemplateNameState
from template_name.server.scored_tools import ScoredTools


@dataclass(frozen=True)
class Settings:
    tries: int

    @classmethod
    def from_variables(cls) -> "Settings":
        return cls(tries=int(os.environ.get("TRIES", "10")))


class TemplateNameEnvironment(ScoredTools):
    # Each session has its own instance, and they share nothing that changes.
    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self, settings: Settings) -> None:
        super().__init__("template_name", tools=[self.guess, self.reveal])
        self._settings = settings
        self.reset()

    def reset(
        self, seed: int | None = None, episode_id: str | None = None, **_: Any
    ) -> TemplateNameObservation:
        # All chance comes from the seed, so that it repeats its episode.
        self._code = f"{Random(seed).randrange(1000):03}"
        tries = self._settings.tries
        self._state = TemplateNameState(episode_id=episode_id or str(uuid.uuid4()), tries_left=tries)
        return TemplateNameObservation(message="Find the three digits", tries_left=tries, reward=0.0)

    def guess(
        self, digits: Annotated[str, Field(pattern="^[0-9]{3}$", description="Such as 042")]
    ) -> Outcome:
        """Tests a code, and tells for each digit whether the hidden one is higher or lower. Costs one try."""
        hints = [
            "right" if hidden == tried else "higher" if hidden > tried else "lower"
            for hidden, tried in zip(self._code, digits, strict=True)
        ]
        return self._spend(1, ", ".join(hints), solves=digits == self._code)

    def reveal(self, position: Annotated[int, Field(ge=1, le=3, description="From the left")]) -> Outcome:
        """Gives one digit away. Costs three tries."""
        return self._spend(3, f"Digit {position} is {self._code[position - 1]}")

    def is_over(self) -> bool:
        return self._state.solved or self._state.tries_left == 0

    @property
    def state(self) -> TemplateNameState:
        return self._state

    def get_metadata(self) -> EnvironmentMetadata:
        return EnvironmentMetadata(name="template_name", description="Find the hidden code.", version="0.1.0")

    def _spend(self, tries: int, message: str, solves: bool = False) -> Outcome:
        state = self._state
        if self.is_over():
            return Outcome(message="The game is over", tries_left=state.tries_left)
        state.tries_left = max(0, state.tries_left - tries)
        state.solved = solves
        if self.is_over():
            self.reward = 1.0 if solves else -1.0
        return Outcome(message=message, tries_left=state.tries_left)
