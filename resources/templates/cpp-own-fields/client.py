"""A typed client for Template Name. Needs the openenv package."""

from typing import Any, Literal

from openenv.core.client_types import StepResult
from openenv.core.env_client import EnvClient
from openenv.core.env_server.types import Action, Observation, State
from pydantic import Field


class TemplateNameAction(Action):
    """What the agent does."""

    # insert: action-fields


class TemplateNameObservation(Observation):
    """What the agent sees."""

    # insert: observation-fields


class TemplateNameState(State):
    steps_left: int = Field(description="Until the episode ends")


class TemplateNameEnv(EnvClient[TemplateNameAction, TemplateNameObservation, TemplateNameState]):
    def _step_payload(self, action: TemplateNameAction) -> dict[str, Any]:
        return action.model_dump()

    def _parse_result(self, payload: dict[str, Any]) -> StepResult[TemplateNameObservation]:
        outcome = {"reward": payload["reward"], "done": payload["done"]}
        observation = TemplateNameObservation(**payload["observation"], **outcome)
        return StepResult(observation, metadata=payload.get("metadata"), **outcome)

    def _parse_state(self, payload: dict[str, Any]) -> TemplateNameState:
        return TemplateNameState(**payload)
