"""Lets tools give rewards and end the episode, which MCPEnvironment alone does not."""

import math
from abc import abstractmethod
from collections.abc import Callable
from typing import Any

from anyio.to_thread import current_default_thread_limiter
from fastmcp import FastMCP
from openenv.core.env_server.mcp_environment import MCPEnvironment
from openenv.core.env_server.mcp_types import CallToolAction
from openenv.core.env_server.types import Action, Observation


class ScoredTools(MCPEnvironment):
    """A tool's name, docstring and parameters are what the agent is told of it. It sets `reward`."""

    def __init__(self, name: str, tools: list[Callable[..., Any]]) -> None:
        server = FastMCP(name)
        for tool in tools:
            server.tool(tool)
        super().__init__(server)
        self.reward = 0.0

    @abstractmethod
    def is_over(self) -> bool: ...

    # The server calls step() for HTTP, and step_async() for the WebSocket.
    def step(self, action: Action, timeout_s: float | None = None, **kwargs: Any) -> Observation:
        return self._score(action, super().step(action, timeout_s, **kwargs))

    async def step_async(self, action: Action, timeout_s: float | None = None, **kwargs: Any) -> Observation:
        # FastMCP runs each call on one of AnyIO's threads, and by default all sessions share 40.
        current_default_thread_limiter().total_tokens = math.inf
        return self._score(action, await super().step_async(action, timeout_s, **kwargs))

    def _step_impl(self, action: Action, timeout_s: float | None = None, **kwargs: Any) -> Observation:
        raise ValueError("This environment takes only tool calls.")

    def _score(self, action: Action, observation: Observation) -> Observation:
        if isinstance(action, CallToolAction):
            self.state.step_count += 1
            observation.reward, observation.done = self.reward, self.is_over()
            self.reward = 0.0
        return observation
