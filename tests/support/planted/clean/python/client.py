from openenv.core.client_types import StepResult
from openenv.core.env_client import EnvClient

from .models import VaultAction, VaultObservation, VaultState


class VaultEnv(EnvClient[VaultAction, VaultObservation, VaultState]):
    def _step_payload(self, action):
        return action.model_dump()

    def _parse_result(self, payload):
        seen = payload["observation"]
        outcome = {"reward": payload["reward"], "done": payload["done"]}
        return StepResult(VaultObservation(**seen, **outcome), **outcome)

    def _parse_state(self, payload):
        return VaultState(**payload)
