"""An Inspect task in which a model plays an OpenEnv environment. EnvStudio wrote it, and it is yours to edit.

    envctl eval TARGET --harness inspect --task THIS_FILE --model PROVIDER/NAME
    inspect eval THIS_FILE --model PROVIDER/NAME -T env_url=http://127.0.0.1:8000

The first serves TARGET for the run. The second needs a server, and `pip install inspect-ai websockets`.
"""

import asyncio
import contextlib
import csv
import io
import json
import math
import os
import re
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import httpx
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.log import transcript
from inspect_ai.model import (
    ChatMessage,
    ChatMessageSystem,
    ChatMessageTool,
    ChatMessageUser,
    ModelOutput,
    get_model,
)
from inspect_ai.scorer import CORRECT, INCORRECT, Score, Scorer, Target, accuracy, mean, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import ToolInfo, ToolParams
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed

from agent_view import agent_view, is_page

NAME = "environment"
# A CSV or JSONL file with `input` and `target`, or such rows themselves. With none, each seed is a sample.
ROWS: str | list[dict[str, Any]] = []
EPISODES = 10
SEED = 0
RESET: dict[str, Any] = {}
MAX_STEPS = 30
# "reward", "exact" or "reward,exact".
SCORER = "reward"
PROMPT = "You act in an environment, one action a turn. Earn as much reward as you can. {description}"
# The only MCP tool that the model may use. Empty offers all.
TOOL = ""
# False asks for answers in text, and offers no functions.
FUNCTIONS = True
SHOW_REWARDS = False
# Names of fields, or the ends of their paths, that the model never sees.
SECRET_FIELDS: list[str] = []

Json = dict[str, Any]


@task
def play(
    env_url: str = os.environ.get("ENVSTUDIO_URL", "http://127.0.0.1:8000"),
    rows: str | list[Json] = ROWS,
    episodes: int | None = None,
    seed: int = SEED,
    reset: Json = RESET,
    max_steps: int = MAX_STEPS,
    scorer: str | list[str] = SCORER,
    prompt: str = PROMPT,
    tool: str = TOOL,
    functions: bool = FUNCTIONS,
    show_rewards: bool = SHOW_REWARDS,
) -> Task:
    if rows:
        found = read_rows(Path(rows)) if isinstance(rows, str) else [("ROWS", row) for row in rows]
        samples = [sample_of(row, place, seed + n) for n, (place, row) in enumerate(found)]
        refuse_stray_rows([place for place, _ in found], samples)
        samples = samples[:episodes]
    else:
        seeds = range(seed, seed + (episodes or EPISODES))
        samples = [Sample(f"Seed {n}", id=f"seed {n}", metadata={"seed": n, "asks": False}) for n in seeds]

    scorers = {"reward": reward, "exact": exact}
    names = [name.strip().lower() for name in (scorer.split(",") if isinstance(scorer, str) else scorer)]
    if not set(names) <= set(scorers):
        raise ValueError(f'The scorer is "reward", "exact" or "reward,exact", and not "{scorer}".')
    if "exact" in names and not all(sample.target for sample in samples):
        raise ValueError("An exact match needs rows with a target.")
    return Task(
        name=NAME,
        dataset=samples,
        solver=player(env_url, reset, max_steps, prompt, tool, functions, show_rewards),
        scorer=[scorers[name]() for name in names],
    )


# Scorers


@scorer(metrics=[mean(), stderr()])
def reward() -> Scorer:
    """The sum of the steps' rewards. A null final reward is unscored.

    A model that fails to act never scores above its worst finished episode, and is unscored until it has one.
    """
    worst = math.inf
    failures: list[tuple[Score, float]] = []

    async def score(state: TaskState, target: Target) -> Score:
        nonlocal worst
        total = state.store.get("return", 0.0)
        result = Score(value=math.nan, explanation=state.store.get("summary"))
        if total is not None and state.store.get("gave_up"):
            failures.append((result, total))
        elif total is not None:
            result.value = total
            worst = min(worst, total)
        # The worst may come last, and Inspect reads the scores only once all samples have ended.
        for failure, own in failures:
            failure.value = min(own, worst) if math.isfinite(worst) else math.nan
        return result

    return score


@scorer(metrics=[accuracy(), stderr()])
def exact() -> Scorer:
    """Whether the answer is a target, apart from white space around it."""

    async def score(state: TaskState, target: Target) -> Score:
        answer = state.store.get("answer")
        matches = answer is not None and answer.strip() in [one.strip() for one in target]
        return Score(
            value=CORRECT if matches else INCORRECT, answer=answer, explanation=state.store.get("summary")
        )

    return score


# The solver


@solver
def player(
    url: str, reset: Json, max_steps: int, prompt: str, tool: str, functions: bool, show_rewards: bool
) -> Solver:
    """Plays one episode a sample. The model is told why an answer is no action, and three in a row end it.

    The answer to be matched is the last tool's result, or the last action. A model that has called functions
    for a row and then only speaks has given its answer in those words. On tools and on a web page, words
    after the first step end the episode, which is scored as it stands.
    """
    server = Server(url.rstrip("/"))

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        asks = state.metadata.get("asks", True)
        async with server.episode({**reset, "seed": state.metadata["seed"]}) as (episode, first):
            episode.shows_rewards = show_rewards
            actions = await episode.actions(tool)
            offers = functions
            goal = prompt.replace("{name}", NAME).replace("{description}", server.description).strip()
            # A server of tools seldom has anything to say at a reset, and a small model would repeat it.
            seen = agent_view(first, SECRET_FIELDS, show_rewards, is_reset=True)
            is_mute = episode.has_tools and (tool or not any(seen["observation"].values()))
            opening = ([] if asks and is_mute else [text_of(seen)]) + ([state.input_text] if asks else [])
            state.messages = [
                ChatMessageSystem(content=f"{goal}\n\n{instructions(actions, offers)}"),
                ChatMessageUser(content="\n\n".join(opening)),
            ]
            has_called = False
            while episode.steps < max_steps and not episode.done and not episode.gave_up:
                try:
                    sent = without_old_pages(state.messages)
                    state.output = await get_model().generate(sent, actions if offers else [])
                except Exception as error:
                    if not (offers and len(state.messages) == 2 and NO_FUNCTIONS.search(str(error))):
                        raise
                    transcript().info("The model's server refuses functions, so it is asked for text.")
                    offers = False
                    state.messages[0] = ChatMessageSystem(content=f"{goal}\n\n{instructions(actions, False)}")
                    continue
                state.messages.append(state.output.message)
                calls = state.output.message.tool_calls or []
                for call in calls:
                    if episode.done or episode.steps == max_steps:
                        told = "Not carried out: the episode is over."
                    else:
                        has_called = True
                        told = (
                            episode.unusable(call.parse_error)
                            if call.parse_error
                            else await episode.act(actions, call.function, call.arguments)
                        )
                    state.messages.append(
                        ChatMessageTool(content=told, tool_call_id=call.id, function=call.function)
                    )
                if not calls and asks and has_called:
                    state.store.set("answer", state.output.completion)
                    break
                if not calls:
                    action = read_action(state.output.completion, actions)
                    may_stop = episode.is_on_page or (episode.has_tools and not action)
                    if episode.steps and may_stop and is_only_words(state.output):
                        break
                    told = (
                        await episode.act(actions, *action)
                        if action
                        else episode.unusable(f"That is no action. {instructions(actions, offers)}")
                    )
                    state.messages.append(ChatMessageUser(content=told))
                # One of Inspect's limits may end the solver at any turn, and the sample is still scored.
                state.store.set("return", episode.total if math.isfinite(episode.total) else None)
                state.store.set("gave_up", episode.gave_up)
                state.store.set("answer", episode.answer)
                state.store.set("unusable_answers", episode.unusable_answers)
            state.store.set(
                "summary",
                f"Steps: {episode.steps}. Invalid answers: {episode.unusable_answers}. "
                + ("The episode ended." if episode.done else "The episode had not ended."),
            )
        return state

    return solve


NO_FUNCTIONS = re.compile(r"not support (tool|function)|tools?\b[^.\n]{0,30}(requires|not supported)", re.I)


def only_field(actions: list[ToolInfo]) -> tuple[str, Json] | None:
    """The name and schema of the field, where one field makes a whole action."""
    parameters = actions[0].parameters.model_dump(exclude_none=True)
    names = parameters["required"] or list(parameters["properties"])
    if len(actions) > 1 or len(names) != 1:
        return None
    field = parameters["properties"].get(names[0], {})
    return names[0], {**parameters.get("$defs", {}).get(field.get("$ref", "").split("/")[-1], {}), **field}


def is_free_text(field: Json) -> bool:
    return field.get("type") == "string" and "enum" not in field


def instructions(actions: list[ToolInfo], offers_functions: bool) -> str:
    schemas = {action.name: action.parameters.model_dump(exclude_none=True) for action in actions}
    if (only := only_field(actions)) and is_free_text(only[1]):
        how = f"Answer with the {only[0]} and nothing else."
    elif len(actions) == 1:
        how = f"Answer with one JSON object that fits this schema: {text_of(schemas[actions[0].name])}"
    else:
        listed = [f"{one.name}: {one.description} {text_of(schemas[one.name])}" for one in actions]
        how = "\n".join(['Answer with {"name": ..., "arguments": {...}} for one of these:', *listed])
    return f"Act by calling a function. If you cannot call functions: {how}" if offers_functions else how


def without_thoughts(text: str) -> str:
    """What a model tries out while it thinks is no answer."""
    return re.sub(r"(?s).*</think>|<think>.*", "", text)


def last_object(text: str) -> Json | None:
    end = 0
    found: Json | None = None
    for brace in re.finditer(r"\{", text):
        with contextlib.suppress(ValueError, RecursionError):
            if brace.start() >= end:
                found, end = json.JSONDecoder().raw_decode(text, brace.start())
    return found


def is_only_words(output: ModelOutput) -> bool:
    """Whether it is a whole answer that does not try to act."""
    text = without_thoughts(output.completion)
    is_cut = output.stop_reason in ("max_tokens", "model_length")
    # A server with the wrong parser for its model gives a call as words.
    is_call = re.search(
        r"<\|?(tool_call|function[=_]|invoke\b|python_tag)|\[TOOL_CALLS]|to=functions\.", text
    )
    return bool(text.strip()) and not is_cut and not is_call and last_object(text) is None


def read_action(text: str, actions: list[ToolInfo]) -> tuple[str, Json] | None:
    """What an answer in text asks for: a JSON object in it, or all of it as the value of the only field."""
    text = without_thoughts(text)
    only = only_field(actions)
    is_text = only is not None and is_free_text(only[1])
    if (found := last_object(text)) is not None:
        name = found.get("name", found.get("tool_name"))
        if isinstance(found.get("arguments"), dict) and any(name == action.name for action in actions):
            return str(name), found["arguments"]
        if len(actions) == 1 and not (only and is_text and only[0] not in found):
            return actions[0].name, found
    if only is None or not text.strip():
        return None
    if is_text:
        return actions[0].name, {only[0]: text.strip()}
    word = text.strip().strip("`\"'").rstrip(".")
    for choice in only[1].get("enum", []):
        if str(choice).lower() == word.lower():
            return actions[0].name, {only[0]: choice}
    with contextlib.suppress(ValueError):
        return actions[0].name, {only[0]: json.loads(word)}
    return None


def text_of(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def without_old_pages(messages: list[ChatMessage]) -> list[ChatMessage]:
    """Of a web page before the last three, the model is sent the address and the error. The log has all."""
    sent = list(messages)
    pages = [n for n, one in enumerate(messages) if one.role != "assistant" and '"axtree_txt"' in one.text]
    for n in pages[:-3]:
        with contextlib.suppress(ValueError):
            told, end = json.JSONDecoder().raw_decode(messages[n].text)
            if isinstance(told, dict) and is_page(page := told.get("observation")):
                told["observation"] = {
                    key: page[key] for key in ("url", "last_action_error") if page.get(key)
                }
                sent[n] = messages[n].model_copy(update={"content": text_of(told) + messages[n].text[end:]})
    return sent


# The environment

REPLY_SECONDS = float(os.environ.get("ENVSTUDIO_REPLY_SECONDS", 60)) or None
FULL_SECONDS = 120


class RefusedError(Exception):
    """The server did not accept a message, and the session goes on."""


class FullError(Exception):
    """The server has no session to spare."""


@dataclass
class Episode:
    socket: ClientConnection
    schema: Json
    total: float = 0.0
    done: bool = False
    steps: int = 0
    unusable_answers: int = 0
    unusable_in_a_row: int = 0
    answer: str | None = None
    is_on_page: bool = False
    shows_rewards: bool = False
    has_had_reward: bool = False

    @property
    def gave_up(self) -> bool:
        return self.unusable_in_a_row >= 3

    @property
    def has_tools(self) -> bool:
        kind: Json = self.schema.get("properties", {}).get("type", {})
        return kind.get("default") == "call_tool"

    async def ask(self, kind: str, data: Json) -> Json:
        # A full server gives its reason and closes, perhaps before we have sent anything.
        with contextlib.suppress(ConnectionClosed):
            await self.socket.send(json.dumps({"type": kind, "data": data}))
        try:
            reply = json.loads(await asyncio.wait_for(self.socket.recv(), REPLY_SECONDS))
        except TimeoutError:
            raise RuntimeError(f"The environment did not answer a {kind} in {REPLY_SECONDS} s.") from None
        except ConnectionClosed as closed:
            raise RuntimeError(f"The environment closed the session during a {kind}: {closed}") from None
        answer: Json = reply["data"]
        if reply["type"] != "error":
            return answer
        if answer.get("code") == "EXECUTION_ERROR":
            raise RuntimeError(f"The environment failed in a {kind}: {answer.get('message')}")
        refusal = FullError if answer.get("code") == "CAPACITY_REACHED" else RefusedError
        raise refusal(f"{answer.get('message')} {text_of(answer.get('errors', ''))}".strip())

    async def actions(self, only: str) -> list[ToolInfo]:
        if not self.has_tools:
            fields = {k: v for k, v in self.schema.get("properties", {}).items() if k != "metadata"}
            parameters = ToolParams.model_validate({**self.schema, "type": "object", "properties": fields})
            return [ToolInfo(name="step", description="Takes one action.", parameters=parameters)]
        tools = (await self.ask("step", {"type": "list_tools"}))["observation"]["tools"]
        offered = [
            ToolInfo(
                name=tool["name"],
                description=tool.get("description") or tool["name"],
                parameters=ToolParams.model_validate(tool.get("input_schema") or {}),
            )
            for tool in tools
            if only in ("", tool["name"])
        ]
        if not offered:
            raise RuntimeError(f'The environment has no tool "{only}": it has {[t["name"] for t in tools]}.')
        return offered

    def unusable(self, reason: str) -> str:
        self.unusable_answers += 1
        self.unusable_in_a_row += 1
        return reason

    async def act(self, actions: list[ToolInfo], name: str, arguments: Json) -> str:
        """Takes the step, and returns what the model is told of it."""
        if name not in (names := [action.name for action in actions]):
            return self.unusable(f'There is no function "{name}". There is: {", ".join(names)}.')
        call = {"type": "call_tool", "tool_name": name, "arguments": arguments}
        try:
            reply = await self.ask("step", call if self.has_tools else arguments)
        except RefusedError as refusal:
            return self.unusable(f"The environment refused that: {refusal}")
        self.steps += 1
        self.unusable_in_a_row = 0
        self.total += float(reply.get("reward") or 0)
        self.done = bool(reply.get("done"))
        if reply.get("reward") is not None:
            self.has_had_reward = True
        elif self.done and (self.has_had_reward or not self.has_tools):
            self.total = math.nan
        self.is_on_page = is_page(reply.get("observation"))
        if not self.has_tools:
            self.answer = text_of(next(iter(arguments.values())) if len(arguments) == 1 else arguments)
            return text_of(agent_view(reply, SECRET_FIELDS, self.shows_rewards))
        result = reply["observation"].get("result")
        if error := reply["observation"].get("error"):
            shown = agent_view({"observation": error}, SECRET_FIELDS, False)["observation"]
            return self.unusable(f"The call failed: {text_of(shown)}")
        if isinstance(result, dict) and isinstance(result.get("content"), list):
            result = "\n".join(part.get("text", f"[{part.get('type')}]") for part in result["content"])
        self.answer = text_of(result)
        return text_of(agent_view({**reply, "observation": result}, SECRET_FIELDS, self.shows_rewards))


@dataclass
class Server:
    url: str
    schema: Json | None = None
    description: str = ""
    playing: int = 0

    @contextlib.asynccontextmanager
    async def episode(self, reset: Json) -> AsyncIterator[tuple[Episode, Json]]:
        """A session that has been reset. Many servers allow only one, so this waits for its turn."""
        # Credentials come from variables, since Inspect writes a task's arguments into its log.
        token = os.environ.get("ENVSTUDIO_TOKEN")
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        headers = json.loads(os.environ.get("ENVSTUDIO_HEADERS", json.dumps(headers)))
        is_local = urlsplit(self.url).hostname in ("127.0.0.1", "localhost", "::1")
        if self.schema is None:
            try:
                async with httpx.AsyncClient(headers=headers, trust_env=not is_local) as client:
                    reply = await client.get(self.url + "/schema", timeout=REPLY_SECONDS)
                    about = await client.get(self.url + "/metadata", timeout=REPLY_SECONDS)
                self.description = (about.json().get("description") or "") if about.is_success else ""
                self.schema = reply.raise_for_status().json()["action"]
            except (httpx.HTTPError, ValueError, KeyError) as error:
                raise RuntimeError(f"No OpenEnv server answers at {self.url}/schema: {error}") from None

        pause, deadline = 0.05, time.monotonic() + FULL_SECONDS
        while True:
            async with connect(
                re.sub("^http", "ws", self.url) + "/ws",
                additional_headers=headers,
                proxy=None if is_local else True,
                max_size=100 * 2**20,
                ping_interval=None,
            ) as socket:
                episode = Episode(socket, self.schema)
                try:
                    first = await episode.ask("reset", revealed(reset))
                except FullError as full:
                    if self.playing:
                        deadline = time.monotonic() + FULL_SECONDS
                    elif time.monotonic() > deadline:
                        raise RuntimeError(
                            f"Others kept the server full for {FULL_SECONDS} s: {full}"
                        ) from None
                else:
                    episode.done = bool(first.get("done"))
                    self.playing += 1
                    try:
                        yield episode, first
                    finally:
                        self.playing -= 1
                    return
            await asyncio.sleep(pause)
            pause = min(2 * pause, 1.0)


def revealed(value: Any) -> Any:
    """With each "<secret:NAME>" taken from the variable ENVSTUDIO_SECRET_NAME."""
    if isinstance(value, dict):
        return {key: revealed(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [revealed(inner) for inner in value]
    if not (isinstance(value, str) and (match := re.fullmatch("<secret:(.+)>", value))):
        return value
    variable = "ENVSTUDIO_SECRET_" + match[1].upper()
    if variable not in os.environ:
        raise RuntimeError(f"The reset needs a secret, and the variable {variable} is not set.")
    return os.environ[variable]


# The dataset


def read_rows(path: Path) -> list[tuple[str, Json]]:
    """Each row of a CSV or JSONL file, after its place."""
    content = path.read_bytes()
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        raise ValueError(f"{path} is not in UTF-8, at byte {error.start}. Save it as UTF-8.") from None
    is_json = path.suffix.lower() in (".jsonl", ".ndjson", ".json")
    lines = io.StringIO(text, newline=None).readlines()
    rows = json_rows(path, lines) if is_json else csv_rows(path, lines)
    if not rows:
        raise ValueError(f"{path} has no rows.")
    return rows


def json_rows(path: Path, lines: list[str]) -> list[tuple[str, Json]]:
    rows = []
    for number, line in enumerate(lines, 1):
        try:
            # Numbers stay as they were written, so that a target of 1.50 is not 1.5.
            row = json.loads(line, parse_float=str) if line.strip() else None
        except ValueError as error:
            raise ValueError(f"{path}:{number}: Each line must be one JSON object. {error}") from None
        if row is not None and not isinstance(row, dict):
            raise ValueError(f"{path}:{number}: Each line must be one JSON object.")
        if row is not None:
            rows.append((f"{path}:{number}", row))
    return rows


def csv_rows(path: Path, lines: list[str]) -> list[tuple[str, Json]]:
    csv.field_size_limit(2**30)
    # The header settles the delimiter, and whatever is above it is a title.
    for start, line in enumerate(lines):
        headers = {
            mark: [c.strip().lower() for c in next(csv.reader([line], delimiter=mark))] for mark in ",;\t|"
        }
        marks = [mark for mark, names in headers.items() if "input" in names]
        if not marks:
            continue
        names = headers[marks[0]]
        if twice := [name for name in ("input", "target", "seed") if names.count(name) > 1]:
            raise ValueError(f'{path}:{start + 1}: There are two columns named "{twice[0]}".')
        reader = csv.reader(lines[start + 1 :], delimiter=marks[0], skipinitialspace=True, strict=True)
        rows = []
        try:
            for cells in reader:
                place = f"{path}:{start + 1 + reader.line_num}"
                if any(cell.strip() for cell in cells[len(names) :]):
                    raise ValueError(
                        f"{place}: This row has more cells than the header. Put texts in quotes."
                    )
                if any(cell.strip() for cell in cells):
                    rows.append((place, dict(zip(names, cells, strict=False))))
        except csv.Error as error:
            raise ValueError(f"{path}:{start + 1 + reader.line_num}: A quote is amiss: {error}.") from None
        return rows
    raise ValueError(f'{path} has no header with a column "input". It needs "input" and "target".')


def refuse_stray_rows(places: list[str], samples: list[Sample]) -> None:
    has_targets = any(sample.target for sample in samples)
    for place, sample in zip(places, samples, strict=True):
        text = str(sample.input).strip()
        is_sum = sample is samples[-1] and re.fullmatch(r"(?i)(grand )?totals?:?", text)
        if is_sum or re.fullmatch(r"```\w*", text):
            raise ValueError(f'{place}: "{text}" is no sample. Take this line out.')
        if has_targets and not sample.target:
            raise ValueError(f'{place}: This row has no "target", though others have one.')


def sample_of(row: Json, place: str, seed: int) -> Sample:
    row = {key.strip().lower(): value for key, value in row.items() if value not in (None, "")}
    if not text_of(row.get("input", "")).strip():
        raise ValueError(f'{place}: This row has no "input".')
    # A table with an empty cell writes its other whole numbers as 3.0.
    if not (whole := re.fullmatch(r"(\d+)(\.0*)?", str(row.get("seed", seed)).strip())):
        raise ValueError(f"{place}: Write the seed {row['seed']} as a whole number in digits.")
    target = row.get("target", "")
    return Sample(
        input=text_of(row["input"]),
        target=[text_of(one) for one in target] if isinstance(target, list) else text_of(target),
        metadata={"seed": int(whole[1])},
    )
