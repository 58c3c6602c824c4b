import uvicorn
from openenv.core.env_server.http_server import create_app
from openenv.core.env_server.mcp_types import CallToolAction, CallToolObservation
from openenv.core.env_server.types import Observation

from .game import Vault

app = create_app(
    Vault, CallToolAction, CallToolObservation, reset_observation_cls=Observation, max_concurrent_envs=16
)


def main():
    uvicorn.run(app, port=8000)


if __name__ == "__main__":
    main()
