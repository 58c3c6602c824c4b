"""What a client sends and receives. The server's own schemas come from the environment's spaces."""

from typing import Any

from openenv.core.env_server.types import Action, Observation, State


class TemplateNameAction(Action):
    action: Any


class TemplateNameObservation(Observation):
    observation: Any
    terminated: bool = False
    truncated: bool = False


class TemplateNameState(State):
    pass
