"""A typed client, which sends each action as a call of its tool."""

from typing import Any

from openenv.core.client_types import StepResult
from openenv.core.env_client import EnvClient

from .models import TemplateNameObservation, TemplateNameState, ToolAction


class TemplateNameEnv(EnvClient[ToolAction, TemplateNameObservation, TemplateNameState]):
    def _step_payload(self, action: ToolAction) -> dict[str, Any]:
        arguments = action.model_dump(exclude={"metadata"})
        return {"type": "call_tool", "tool_name": action.tool, "arguments": arguments}

    def _parse_result(self, payload: dict[str, Any]) -> StepResult[TemplateNameObservation]:
        seen = payload["observation"]
        if "tool_name" in seen:
            if seen["error"]:
                raise RuntimeError(seen["error"]["message"])
            seen = seen["result"]["structured_content"]
        outcome = {"reward": payload["reward"], "done": payload["done"]}
        return StepResult(TemplateNameObservation(**seen, **outcome), **outcome)

    def _parse_state(self, payload: dict[str, Any]) -> TemplateNameState:
        return TemplateNameState(**payload)
