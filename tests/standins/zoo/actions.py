"""One server for each kind of action. Each tells what it was sent."""

import enum
import hashlib
from typing import Annotated, ClassVar, Literal

from fastmcp import FastMCP
from openenv.core.env_server import create_app
from openenv.core.env_server.mcp_environment import MCPEnvironment
from openenv.core.env_server.mcp_types import CallToolAction, CallToolObservation
from openenv.core.env_server.types import Action, Observation, State
from pydantic import BaseModel, Field, SecretStr, TypeAdapter

from standins.zoo.framework import serve


class Received(Observation):
    sent: dict | None = None
    arguments: dict = Field({})


def tell(actions, arguments):
    return {
        "sent": actions[-1].model_dump(mode="json", exclude_unset=True) if actions else None,
        "arguments": arguments,
    }


class Gear(enum.StrEnum):
    LOW = "low"
    HIGH = "high"


class Scalars(Action):
    gear: Gear = Field(description="How fast to go")
    mode: Literal["walk", "run"] = "walk"
    spare_gear: Gear | None = None
    throttle: float = Field(0.5, ge=0, le=1)
    limit: int | None
    brakes: bool = False
    label: str | None = Field("none", max_length=5)


class Stop(BaseModel):
    name: str
    minutes: int = Field(1, gt=0)
    then: "Stop | None" = None


class Collections(Action):
    values: list[float]
    tags: list[str] = Field([])
    weights: dict[str, int] = Field({})
    options: dict = Field({})
    start: Stop
    stops: list[Stop] = Field([])
    amount: int | str = 0


class Walk(Action):
    type: Literal["walk"] = "walk"
    steps: int = Field(ge=1)


class Say(Action):
    type: Literal["say"] = "say"
    words: str


class WalkOrSay(Action):
    adapter: ClassVar[TypeAdapter] = TypeAdapter(Annotated[Walk | Say, Field(discriminator="type")])

    @classmethod
    def model_json_schema(cls, **options):
        return cls.adapter.json_schema(**options)

    @classmethod
    def model_validate(cls, value, **options):
        return cls.adapter.validate_python(value)


class Program(Action):
    code: str


class Search(Action):
    query: str
    temp_api_key: str | None = None
    pin: SecretStr | None = None


class Searched(Observation):
    log: str = ""
    digest: str = ""


def search(actions, _):
    key = (actions[-1].temp_api_key or "") if actions else ""
    return {"log": f"used {key}", "digest": hashlib.sha256(key.encode()).hexdigest()}


class Tools(MCPEnvironment):
    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self):
        tools = FastMCP("tools")

        @tools.tool
        def add(numbers: list[int], scale: float = 1.0) -> dict:
            """Adds numbers up."""
            return {"sum": sum(numbers) * scale}

        @tools.tool
        def fail(reason: str) -> str:
            """Always fails."""
            raise ValueError(reason)

        super().__init__(tools)

    def reset(self):
        return Observation()

    def _step_impl(self, action):
        raise ValueError("only tools can be called")

    @property
    def state(self):
        return State()


APPS = {
    "scalars": serve(Received, tell, Scalars),
    "collections": serve(Received, tell, Collections),
    "union": serve(Received, tell, WalkOrSay),
    "code": serve(Received, tell, Program),
    "secret": serve(Searched, search, Search),
    "tools": create_app(Tools, CallToolAction, CallToolObservation, max_concurrent_envs=100),
}
