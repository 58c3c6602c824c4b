"""What the environment takes and gives. These classes are also the schemas that clients see."""

from typing import Literal

from openenv.core.env_server.types import Action, Observation, State
from pydantic import Field

MOST_TAKEN = 3


class TemplateNameAction(Action):
    take: int = Field(ge=1, le=MOST_TAKEN, description="How many stones to take")


class TemplateNameObservation(Observation):
    stones: int = Field(description="What is left of the pile")
    opponent_took: int = Field(description="The opponent's answer to the last move, or 0")
    message: str = Field(description="What just happened")


class TemplateNameState(State):
    stones: int = 0
    winner: Literal["agent", "opponent"] | None = None
