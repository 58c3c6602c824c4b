"""A typed client. It needs no change when the models do."""

from typing import Any

from openenv.core.client_types import StepResult
from openenv.core.env_client import EnvClient

from .models import TemplateNameAction, TemplateNameObservation, TemplateNameState


class TemplateNameEnv(EnvClient[TemplateNameAction, TemplateNameObservation, TemplateNameState]):
    def _step_payload(self, action: TemplateNameAction) -> dict[str, Any]:
        return action.model_dump()

    def _parse_result(self, payload: dict[str, Any]) -> StepResult[TemplateNameObservation]:
        outcome = {"reward": payload["reward"], "done": payload["done"]}
        observation = TemplateNameObservation(**payload["observation"], **outcome)
        return StepResult(observation, metadata=payload.get("metadata"), **outcome)

    def _parse_state(self, payload: dict[str, Any]) -> TemplateNameState:
        return TemplateNameState(**payload)
