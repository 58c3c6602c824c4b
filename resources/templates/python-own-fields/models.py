"""What the environment takes and gives. These classes are also the schemas that clients see."""

from typing import Literal

from openenv.core.env_server.types import Action, Observation, State
from pydantic import Field


class TemplateNameAction(Action):
    """What the agent does."""

    # insert: action-fields


class TemplateNameObservation(Observation):
    """What the agent sees."""

    # insert: observation-fields


class TemplateNameState(State):
    steps_left: int = Field(default=0, description="Until the episode ends")
