from random import Random

from fastmcp import FastMCP
from openenv.core.env_server.mcp_environment import MCPEnvironment
from openenv.core.env_server.types import Observation, State

WORDS = ("amber", "birch", "cedar", "delta", "ember", "fjord", "grove", "heron")
GUESSES = 4


class Vault(MCPEnvironment):
    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self):
        tools = FastMCP("vault")
        tools.tool(self.dig)
        tools.tool(self.guess)
        super().__init__(tools)
        self.reset(0)

    def reset(self, seed=None, episode_id=None, **_):
        self._answer = Random(seed).choice(WORDS)
        self._guesses = 0
        self._earned = 0.0
        self._is_over = False
        self._state = State(episode_id=episode_id)
        return Observation(reward=0.0)

    def dig(self) -> str:
        self._state.step_count += 1
        return self._answer[::-1]

    def guess(self, word: str) -> str:
        self._state.step_count += 1
        if not self._is_over:
            self._guesses += 1
            self._earned = float(word == self._answer)
            self._is_over = word == self._answer or self._guesses == GUESSES
        return "open" if self._earned else "shut"

    async def step_async(self, action, **options):
        return self._scored(await super().step_async(action, **options))

    @property
    def state(self):
        return self._state

    def _scored(self, seen):
        seen.reward, seen.done, self._earned = self._earned, self._is_over, 0.0
        return seen

    def _step_impl(self, action, **_):
        raise ValueError("Only tools can be called")
