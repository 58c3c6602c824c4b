"""A typed client for Template Name. Needs the openenv package."""

from typing import Any, Literal

from openenv.core.client_types import StepResult
from openenv.core.env_client import EnvClient
from openenv.core.env_server.types import Action, Observation, State
from pydantic import BaseModel


class TemplateNameAction(Action):
    """One of click, fill, select_option, goto, scroll, send_keys and noop, with the fields that it needs.

    A bid is the number in brackets before an element in axtree_txt.
    """

    action_type: str
    bid: str | None = None
    text: str | None = None
    value: str | None = None
    url: str | None = None
    direction: str | None = None


class TaskInfo(BaseModel):
    task_name: str
    goal: str
    status: Literal["open", "reached", "failed"]
    reason: str | None = None


class TemplateNameObservation(Observation):
    """The screenshot is a PNG in base64, and is there only when asked for."""

    html: str
    url: str
    open_pages_urls: list[str]
    active_page_index: int
    screenshot: str | None
    axtree_txt: str
    app_state: dict[str, Any]
    task_info: TaskInfo | None
    last_action_error: str | None


class TemplateNameState(State):
    """Today is the date that the apps show, which the seed fixes."""

    task_name: str | None = None
    today: str | None = None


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
