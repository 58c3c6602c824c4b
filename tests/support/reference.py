"""Twins of our environments on the real openenv server. Usage: reference.py NAME PORT SESSIONS"""

import sys
import uuid
from typing import Literal

import uvicorn
from fastmcp import FastMCP
from openenv.core.env_server import Environment, create_app
from openenv.core.env_server.mcp_environment import MCPEnvironment
from openenv.core.env_server.mcp_types import CallToolAction, CallToolObservation
from openenv.core.env_server.types import Action, Observation, State
from pydantic import BaseModel, ConfigDict, Field

MOVES = {"UP": (-1, 0), "DOWN": (1, 0), "LEFT": (0, -1), "RIGHT": (0, 1)}


class GridAction(Action):
    action: Literal["UP", "DOWN", "LEFT", "RIGHT"]


class GridObservation(Observation):
    x: int
    y: int
    message: str


class GridWorld(Environment):
    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self):
        super().__init__()
        self.reset()

    def reset(self, seed=None, episode_id=None):
        self.x = self.y = self.steps = 0
        self.episode_id = episode_id or str(uuid.uuid4())
        return GridObservation(x=0, y=0, message="Find the goal", reward=0.0)

    def step(self, action):
        self.steps += 1
        down, right = MOVES[action.action]
        if not (0 <= self.x + down < 5 and 0 <= self.y + right < 5):
            return GridObservation(x=self.x, y=self.y, message="At the edge", reward=-0.1)
        self.x += down
        self.y += right
        if (self.x, self.y) == (4, 4):
            return GridObservation(x=4, y=4, message="Goal reached", reward=1.0, done=True)
        return GridObservation(x=self.x, y=self.y, message="Keep going", reward=-0.1)

    @property
    def state(self):
        grid = [["floor"] * 5 for _ in range(5)]
        grid[4][4] = "goal"
        return State(
            episode_id=self.episode_id, step_count=self.steps, agent_x=self.x, agent_y=self.y, grid=grid
        )


class Point(BaseModel):
    model_config = ConfigDict(extra="forbid")
    x: int = Field(ge=-128, le=127)
    y: int = Field(9, ge=-128, le=127)


class ProbeAction(Action):
    command: Literal["inspect", "throw", "throw_oddly", "nan", "wait", "finish", "inflate", "draw"] = (
        "inspect"
    )
    count: int = Field(1, ge=0, le=5)
    ratio: float = Field(0.5, le=100.5)
    flag: bool = False
    word: str = Field("", max_length=3)
    maybe: int | None = None
    numbers: list[int] = Field([], max_length=2)
    point: Point | None = None
    weights: dict[str, float] = Field({})
    text: str = ""


class ProbeObservation(Observation):
    seen: dict | None = None


class Probe(Environment):
    SUPPORTS_CONCURRENT_SESSIONS = True

    def reset(self, refuse=False):
        if refuse:
            raise RuntimeError("reset refused")
        return ProbeObservation()

    def step(self, action):
        if action.command == "throw":
            raise RuntimeError("broken on purpose")
        finished = action.command == "finish"
        return ProbeObservation(
            seen=action.model_dump(exclude={"metadata"}),
            reward=float("nan") if action.command == "nan" else 1.0,
            done=finished,
            metadata={"note": "finished"} if finished else {},
        )

    @property
    def state(self):
        return State()


class Echo(MCPEnvironment):
    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self):
        tools = FastMCP("echo")

        @tools.tool
        def echo_message(message: str = Field(description="The text to send back")) -> str:
            """Returns the message."""
            return message

        @tools.tool
        def echo_with_length(message: str = Field(description="The text to send back")) -> dict:
            """Returns the message and its length in Unicode code points."""
            return {"message": message, "length": len(message)}

        super().__init__(tools)

    def reset(self):
        return Observation(reward=0.0)

    def _step_impl(self, action):
        raise ValueError("only tools can be called")

    @property
    def state(self):
        return State()


class BulkAction(Action):
    kind: Literal["small", "numbers", "text"]


class BulkObservation(Observation):
    numbers: list[float]
    text: str


class Bulk(Environment):
    SUPPORTS_CONCURRENT_SESSIONS = True
    NUMBERS = tuple(index / 5201 for index in range(1, 5201))
    TEXT = 'The café\'s sign says "open", and the agent walks on by it.\n' * 1600

    def reset(self):
        return BulkObservation(numbers=[], text="")

    def step(self, action):
        return BulkObservation(
            numbers=self.NUMBERS if action.kind == "numbers" else [],
            text=self.TEXT if action.kind == "text" else "",
            reward=0.0,
        )

    @property
    def state(self):
        return State()


class Quiz(GridWorld):
    """Only its task API is a twin."""

    def list_splits(self):
        return ["train", "dev"]

    def list_tasks(self, split):
        questions = {"train": {"a": "1 + 1", "b": "2 + 2", "c": "1 + 3"}, "dev": {"d": "é"}}[split]
        return [{"id": name, "question": question} for name, question in questions.items()]

    def num_tasks(self, split):
        return len(self.list_tasks(split))

    def get_task(self, split, index):
        return self.list_tasks(split)[index]

    def get_task_range(self, split, start, stop):
        return self.list_tasks(split)[start:stop]


def without_threads(environment):
    """OpenEnv then steps on its event loop, which is its fastest."""

    class Async(environment):
        async def reset_async(self, seed=None, episode_id=None):
            return self.reset()

        async def step_async(self, action):
            return self.step(action)

    return Async


TWINS = {
    "grid_world": (GridWorld, GridAction, GridObservation),
    "probe": (Probe, ProbeAction, ProbeObservation),
    "quiz": (Quiz, GridAction, GridObservation),
    "echo": (Echo, CallToolAction, CallToolObservation),
    "bulk": (Bulk, BulkAction, BulkObservation),
    "grid_world_async": (without_threads(GridWorld), GridAction, GridObservation),
    "bulk_async": (without_threads(Bulk), BulkAction, BulkObservation),
}

if __name__ == "__main__":
    name, port, sessions = sys.argv[1:]
    uvicorn.run(
        create_app(*TWINS[name], env_name=name, max_concurrent_envs=int(sessions)),
        host="127.0.0.1",
        port=int(port),
        loop="uvloop",
        http="httptools",
        ws="websockets-sansio",
        log_level="critical",
        backlog=4096,
    )
