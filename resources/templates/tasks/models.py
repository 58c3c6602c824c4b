"""What the tools take and give."""

from typing import ClassVar

from openenv.core.env_server.types import Action, Observation, State
from pydantic import BaseModel, Field


class ToolAction(Action):
    """A call of the named tool, whose arguments are the fields."""

    tool: ClassVar[str]


class TemplateNameAction(ToolAction):
    tool = "submit"
    answer: str


class CalculateAction(ToolAction):
    tool = "calculate"
    expression: str


class Outcome(BaseModel):
    """What the reset and each tool return."""

    message: str = Field(description="The question, or a tool's result")
    calls_left: int


class TemplateNameObservation(Outcome, Observation):
    """An outcome, with its reward."""


class TemplateNameState(State):
    task_id: str = ""
    calls_left: int = 0
    submitted: bool = False
