"""What the tools take and give."""

from typing import ClassVar

from openenv.core.env_server.types import Action, Observation, State
from pydantic import BaseModel, Field


class ToolAction(Action):
    """A call of the named tool, whose arguments are the fields."""

    tool: ClassVar[str]


class TemplateNameAction(ToolAction):
    tool = "guess"
    digits: str


class RevealAction(ToolAction):
    tool = "reveal"
    position: int


class Outcome(BaseModel):
    """What each tool returns."""

    message: str = Field(description="What was learnt")
    tries_left: int


class TemplateNameObservation(Outcome, Observation):
    """An outcome, with its reward."""


class TemplateNameState(State):
    tries_left: int = 0
    solved: bool = False
