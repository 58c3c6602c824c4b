"""A typed client for Template Name. Needs the openenv package."""

from typing import Any, Literal

from openenv.core.client_types import StepResult
from openenv.core.env_client import EnvClient
from openenv.core.env_server.types import Action, Observation, State

Cell = Literal[
    "floor", "wall", "hazard", "pickup", "goal", "key", "door", "box", "target", "box_on_target", "portal"
]


class TemplateNameAction(Action):
    action: Literal["UP", "DOWN", "LEFT", "RIGHT"]


class TemplateNameObservation(Observation):
    """Where the agent is: x is the row and y the column, from the top left."""

    x: int
    y: int
    message: str
    map: str | None = None
    keys: int | None = None


class TemplateNameState(State):
    """The layout is grid[row][column]. A collected pick-up turns into floor."""

    agent_x: int
    agent_y: int
    grid: list[list[Cell]]


class TemplateNameEnv(
    EnvClient[
        TemplateNameAction,
        TemplateNameObservation,
        TemplateNameState,
    ]
):
    def _step_payload(self, action: TemplateNameAction) -> dict[str, Any]:
        return action.model_dump()

    def _parse_result(self, payload: dict[str, Any]) -> StepResult[TemplateNameObservation]:
        outcome = {"reward": payload["reward"], "done": payload["done"]}
        observation = TemplateNameObservation(**payload["observation"], **outcome)
        return StepResult(observation, metadata=payload.get("metadata"), **outcome)

    def _parse_state(self, payload: dict[str, Any]) -> TemplateNameState:
        return TemplateNameState(**payload)
