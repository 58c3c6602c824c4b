import uvicorn
from openenv.core.env_server.http_server import create_app

from ..models import VaultAction, VaultObservation, VaultState
from .game import Vault

app = create_app(Vault, VaultAction, VaultObservation, state_cls=VaultState, max_concurrent_envs=16)


def main():
    uvicorn.run(app, port=8000)


if __name__ == "__main__":
    main()
