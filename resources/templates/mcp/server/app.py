"""The web app that serves the environment."""

import argparse
import functools
import os

import uvicorn
from openenv.core.env_server.http_server import create_app
from openenv.core.env_server.mcp_types import CallToolAction, CallToolObservation

from template_name.models import TemplateNameObservation, TemplateNameState
from template_name.server.template_name_environment import Settings, TemplateNameEnvironment

# The server calls this factory once for each session.
make_environment = functools.partial(TemplateNameEnvironment, Settings.from_variables())

app = create_app(
    make_environment,
    CallToolAction,
    CallToolObservation,
    reset_observation_cls=TemplateNameObservation,
    state_cls=TemplateNameState,
    env_name="template_name",
    max_concurrent_envs=int(os.environ.get("MAX_CONCURRENT_ENVS", "256")),
)


def main() -> None:
    parser = argparse.ArgumentParser(description="Serves Template Name.")
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=8000)
    arguments = parser.parse_args()
    uvicorn.run(app, host=arguments.host, port=arguments.port)


if __name__ == "__main__":
    main()
