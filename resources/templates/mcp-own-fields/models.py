"""What the tools take and give."""

from typing import ClassVar, Literal

from openenv.core.env_server.types import Action, Observation, State
from pydantic import BaseModel, Field


class ToolAction(Action):
    """A call of the named tool, whose arguments are the fields."""

    tool: ClassVar[str]


class TemplateNameAction(ToolAction):
    tool = "act"
    # insert: action-fields


class Outcome(BaseModel):
    """What each tool returns."""

    # insert: observation-fields


class TemplateNameObservation(Outcome, Observation):
    """An outcome, with its reward."""


class TemplateNameState(State):
    steps_left: int = Field(default=0, description="Until the episode ends")
