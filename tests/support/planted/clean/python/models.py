from typing import Literal

from openenv.core.env_server.types import Action, Observation, State
from pydantic import Field


class VaultAction(Action):
    kind: Literal["dig", "wait", "guess"]
    depth: int = Field(default=1, ge=0, le=1000)
    word: str = ""


class VaultObservation(Observation):
    hint: str = ""
    wind: int = 0
    digs: int = 0
    answer: str = ""


class VaultState(State):
    guesses: int = 0
