"""The environment as TRL's `environment_factory` needs it. EnvStudio wrote it, and it is yours to edit.

TRL offers every public method of the class to the model as a tool, so all other methods begin with `_`.
"""

import asyncio
import json
import math
import os
import re
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from agent_view import Json, agent_view, compact, is_page
from episode import Episode, FullError, RefusedError, ServerError

SYSTEM_PROMPT: str = ""
MAX_STEPS: int = 50
SHOW_REWARDS: bool = False
# Names of fields, or the ends of their paths, that the model never sees.
SECRET_FIELDS: list[str] = []
# The exact schemas. `tool` is the name of the MCP tool, and is empty if the arguments are the whole action.
FUNCTIONS: list[Json] = []

# A longer text loses its middle.
LONGEST_TEXT = 40_000
# A server frees a session a moment after it was closed.
FULL_SECONDS = 5
OMITTED: Any = object()


class Environment:
    """TRL reuses an instance for many rollouts, and each of them gets a new session."""

    def __init__(self, url: str) -> None:
        self._url = url
        # Rollouts wait for their steps side by side, and the calls of one answer stay in order.
        self._thread = ThreadPoolExecutor(max_workers=1)
        self._episode: Episode | None = None
        self._failure: ServerError | None = None
        self._may_stop = False

    def reset(self, arguments: str = "{}", **_: Any) -> str:
        """`arguments` is JSON. It comes from the dataset's row, so all rollouts of a group begin alike."""
        self._failure, self._may_stop = None, False
        deadline = time.monotonic() + FULL_SECONDS
        while True:
            self._close()
            self._episode = Episode(self._url)
            try:
                return shown(self._episode.reset(json.loads(with_secrets(arguments))), is_reset=True)
            except FullError:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.05)

    # The tools

    async def _call(self, name: str, arguments: Json) -> str:
        given = {key: value for key, value in arguments.items() if value is not OMITTED}
        return await asyncio.get_running_loop().run_in_executor(self._thread, self._step, name, given)

    def _step(self, name: str, arguments: Json) -> str:
        """TRL shows an exception to the model, and goes on."""
        episode = self._episode
        if episode is None or self._is_over():
            raise RefusedError("The episode is over.")
        function = next(each for each in FUNCTIONS if each["name"] == name)
        action = arguments["action"] if function["is_wrapped"] else arguments
        if function["tool"]:
            action = {"type": "call_tool", "tool_name": function["tool"], "arguments": action}
        try:
            result = episode.step(action)
        except ServerError as error:
            self._failure = error
            raise
        # A grader that raises on an odd answer must not spare that answer its low score.
        if episode.tool_bug and episode.tool_bug["is_slip"]:
            self._failure = ServerError(f"The tool {name} raised {episode.tool_bug['message']}.")
        self._may_stop = not episode.tool_bug and (
            bool(function["tool"]) or is_page(result.get("observation"))
        )
        return shown(result)

    def _is_over(self) -> bool:
        episode = self._episode
        return not episode or bool(self._failure or episode.tool_bug) or self._has_run_out()

    def _has_run_out(self) -> bool:
        return self._episode is not None and (self._episode.is_done or self._episode.steps >= MAX_STEPS)

    def _has_given_up(self) -> bool:
        """Tools and web pages seldom end an episode, so there the model may stop after its first step."""
        is_faulty = self._episode is not None and self._episode.tool_bug is not None
        return is_faulty or not (self._has_run_out() or self._may_stop)

    def _total(self) -> float:
        return math.nan if self._failure or not self._episode else self._episode.total

    def _close(self) -> None:
        if self._episode:
            self._episode.close()


def episode_return(environments: list[Environment], **_: Any) -> list[float | None]:
    """The sum of each rollout's rewards, or None for one without a valid score, which TRL then leaves out.

    A rollout that gives up never scores above the batch's worst finished one. Otherwise doing nothing would
    win wherever steps have a cost.
    """
    for each in environments:
        each._close()
        if each._failure:
            print(f"warning: A rollout has no score. {each._failure}", file=sys.stderr)
    totals = [each._total() for each in environments]
    if not any(map(math.isfinite, totals)):
        raise ServerError("No rollout of the batch has a score, so training would learn nothing.")
    pairs = list(zip(environments, totals, strict=True))
    finished = [total for each, total in pairs if math.isfinite(total) and not each._has_given_up()]
    worst = min(finished, default=math.inf)
    return [
        None if not math.isfinite(total) else min(total, worst) if each._has_given_up() else total
        for each, total in pairs
    ]


def shown(result: Json, is_reset: bool = False) -> str:
    observation = result.get("observation")
    given = observation.get("result") if FUNCTIONS[0]["tool"] and isinstance(observation, dict) else None
    # FastMCP gives a tool's result three times over.
    if isinstance(given, dict) and "content" in given and given.get("data") is not None:
        result = {**result, "observation": {**result["observation"], "result": given["data"]}}
    return compact(shortened(agent_view(result, SECRET_FIELDS, SHOW_REWARDS, is_reset)))


def shortened(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: shortened(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [shortened(item) for item in value]
    if not isinstance(value, str) or len(value) <= LONGEST_TEXT:
        return value
    half = LONGEST_TEXT // 2
    return f"{value[:half]} [{len(value) - LONGEST_TEXT} characters are left out] {value[-half:]}"


def with_secrets(arguments: str) -> str:
    """Takes each "<secret:NAME>" from the variable ENVSTUDIO_SECRET_NAME."""
    return re.sub(
        r"<secret:(\w+)>",
        lambda match: json.dumps(os.environ["ENVSTUDIO_SECRET_" + match[1].upper()])[1:-1],
        arguments,
    )
