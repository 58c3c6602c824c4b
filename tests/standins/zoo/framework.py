"""Makes a server on the real openenv package out of one function."""

import uuid

from openenv.core.env_server import Environment, create_app
from openenv.core.env_server.types import Action, State


class AnyAction(Action):
    note: str = ""


def serve(observation_type, observe, action_type=AnyAction, sessions=100):
    """observe(actions, arguments) gives the observation's fields after those actions and that reset."""

    class Served(Environment):
        SUPPORTS_CONCURRENT_SESSIONS = True

        def __init__(self):
            super().__init__()
            self.actions = []
            self.episode_id = None

        def reset(self, seed=None, episode_id=None, **arguments):
            self.actions, self.arguments = [], arguments
            self.episode_id = str(uuid.uuid4())
            return observation_type(**observe([], arguments))

        def step(self, action):
            fields = observe([*self.actions, action], self.arguments)
            self.actions.append(action)
            return observation_type(**{"reward": 1.0, **fields})

        @property
        def state(self):
            return State(episode_id=self.episode_id, step_count=len(self.actions))

    name = observation_type.__name__.lower()
    return create_app(Served, action_type, observation_type, env_name=name, max_concurrent_envs=sessions)
