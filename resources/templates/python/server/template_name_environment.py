"""The rules of the game."""

import os
import uuid
from dataclasses import dataclass
from random import Random
from typing import Any

from openenv.core.env_server.interfaces import Environment
from openenv.core.env_server.types import EnvironmentMetadata

from template_name.models import MOST_TAKEN, TemplateNameAction, TemplateNameObservation, TemplateNameState


@dataclass(frozen=True)
class Settings:
    largest_pile: int
    # The chance that the opponent makes the best move rather than any.
    opponent_skill: float

    @classmethod
    def from_variables(cls) -> "Settings":
        return cls(
            largest_pile=int(os.environ.get("LARGEST_PILE", "21")),
            opponent_skill=float(os.environ.get("OPPONENT_SKILL", "0.5")),
        )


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
        # All chance comes from this generator, so that a seed repeats its episode.
        self._random = Random(seed)
        largest = self._settings.largest_pile
        stones = self._random.randint(largest // 2 + 1, largest)
        self._state = TemplateNameState(episode_id=episode_id or str(uuid.uuid4()), stones=stones)
        return self._observe("Your move")

    def step(
        self, action: TemplateNameAction, timeout_s: float | None = None, **_: Any
    ) -> TemplateNameObservation:
        state = self._state
        if state.winner:
            return self._observe("The game is over")
        state.step_count += 1
        state.stones -= min(action.take, state.stones)
        if state.stones == 0:
            state.winner = "agent"
            return self._observe("You took the last stone", reward=1.0)

        taken = self._opponents_move()
        state.stones -= taken
        if state.stones == 0:
            state.winner = "opponent"
            return self._observe("The opponent took the last stone", reward=-1.0, opponent_took=taken)
        return self._observe("Your move", opponent_took=taken)

    @property
    def state(self) -> TemplateNameState:
        return self._state

    def get_metadata(self) -> EnvironmentMetadata:
        return EnvironmentMetadata(name="template_name", description="Take the last stone.", version="0.1.0")

    def _opponents_move(self) -> int:
        best = self._state.stones % (MOST_TAKEN + 1)
        if best and self._random.random() < self._settings.opponent_skill:
            return best
        return self._random.randint(1, min(MOST_TAKEN, self._state.stones))

    def _observe(self, message: str, reward: float = 0.0, opponent_took: int = 0) -> TemplateNameObservation:
        return TemplateNameObservation(
            stones=self._state.stones,
            opponent_took=opponent_took,
            message=message,
            reward=reward,
            done=self._state.winner is not None,
        )
