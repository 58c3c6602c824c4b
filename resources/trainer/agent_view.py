"""What a model is shown of an environment's replies. EnvStudio's Evaluate applies the same rules."""

import contextlib
import json
import re
from collections.abc import Callable
from typing import Any, TypeGuard

Json = dict[str, Any]

ANSWER_LIKE = re.compile(
    r"(^|_)(answers?|solutions?|gold|golden|truth|expected|targets?|labels?|references?|correct|oracle"
    r"|secret|hidden|tests?|rubric)(_|$)"
)
ABOUT_AN_ANSWER = re.compile(r"_(format|type|language|schema|instructions?)$")


def agent_view(reply: Json, secret_fields: list[str], shows_rewards: bool, is_reset: bool = False) -> Json:
    """What the model sees: no secret field, no reward unless asked, and metadata only if that is the task."""

    def is_hidden(path: str) -> bool:
        is_own = re.fullmatch(r"\.observation(\.(result|metadata))?\.[^.]*", path)
        is_reward = is_own and re.search(r"(^|_)rewards?(_|$)", snake_case_name(path))
        is_secret = path.lower().endswith(tuple("." + name.lower() for name in secret_fields))
        return is_secret or bool(is_reward and not shows_rewards)

    def gives_answer(path: str) -> bool:
        name = snake_case_name(path)
        return is_hidden(path) or bool(ANSWER_LIKE.search(name) and not ABOUT_AN_ANSWER.search(name))

    seen = without(reply.get("observation"), ".observation", is_hidden)
    if isinstance(seen, dict):
        metadata = seen.pop("metadata", None) or reply.get("metadata")
        if is_page(seen):
            # Pictures and HTML would flood the model, and the apps' state would give answers away.
            unseen = ["screenshot", "app_state"] + (["html", "pruned_html"] if seen["axtree_txt"] else [])
            unseen += ["text"] if seen["axtree_txt"] and seen.get("text") == seen["axtree_txt"] else []
            seen = {key: value for key, value in seen.items() if key not in unseen}
        elif is_reset and not states_task(seen):
            metadata = without(metadata, ".observation.metadata", gives_answer)
            if metadata and (not seen or states_task(metadata)):
                seen["metadata"] = metadata
    reward = {"reward": reply.get("reward")} if shows_rewards else {}
    return {"observation": masked(seen, secret_fields), **reward, "done": reply.get("done")}


def without(value: Any, path: str, is_hidden: Callable[[str], bool]) -> Any:
    """Without the members whose dotted path is hidden, also in JSON inside a text."""
    if isinstance(value, dict):
        members = ((key, inner, f"{path}.{key}") for key, inner in value.items())
        return {key: without(inner, at, is_hidden) for key, inner, at in members if not is_hidden(at)}
    if isinstance(value, list):
        return [without(item, path + "[]", is_hidden) for item in value]
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        with contextlib.suppress(ValueError):
            if (kept := without(whole := json.loads(value), path, is_hidden)) != whole:
                return compact(kept)
    return value


def compact(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


TOKEN = re.compile(r"""(?s)"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[\[\]{}(),\n]""")


def masked(value: Any, secret_fields: list[str]) -> Any:
    """With "..." for the value of each secret field that a text quotes, as in "Row: {'answer': 3}"."""
    if isinstance(value, dict):
        return {key: masked(inner, secret_fields) for key, inner in value.items()}
    if isinstance(value, list):
        return [masked(item, secret_fields) for item in value]
    if not isinstance(text := value, str):
        return value
    for path in secret_fields:
        name = re.escape(path.rpartition(".")[2])
        key = re.compile(rf"""(?i)(\\*["']){name}\1\s*:\s*(?!\s|["']?(<|\.\.\.)|""|''|null|none)""")
        start = 0
        while match := key.search(text, start):
            start, end, depth = match.end(), len(text), 0
            for token in TOKEN.finditer(text, start):
                if depth == 0 and token[0] in "]}),\n":
                    end = token.start()
                    break
                depth += (token[0] in "[{(") - (token[0] in "]})")
            text = f"{text[:start]}...{text[end:]}"
    return text


def snake_case_name(path: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[- ]", "_", path.rpartition(".")[2]).lower()


def states_task(value: Any) -> bool:
    if isinstance(value, dict):
        return any(map(states_task, value.values()))
    if isinstance(value, str):
        return len(value.strip()) > 20 or " " in value.strip()
    return isinstance(value, list) and bool(value)


def is_page(observation: Any) -> TypeGuard[Json]:
    return isinstance(observation, dict) and all(
        isinstance(observation.get(k), str) for k in ("axtree_txt", "url")
    )
